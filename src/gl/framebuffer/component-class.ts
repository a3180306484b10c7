import * as GL from '../constants/index.ts'
import type { InternalFormat } from '../texture/formats.ts'

/** The type of a color format's values in shaders, clears and blits: FLOAT, INT or UNSIGNED_INT. */
export const getComponentClass = ({ isInteger, componentType }: InternalFormat): GLenum =>
  isInteger ? componentType : GL.FLOAT
