import * as GL from '../constants/index.ts'
import { GlObject, type ObjectOwner } from '../core/object.ts'
import type { CompiledShader, Stage } from './compile.ts'
import type { Executable } from './executable.ts'
import type { FeedbackRequest } from './link/feedback.ts'

export type * from './executable.ts'

export class GlShader extends GlObject {
  static readonly interfaceName = 'WebGLShader'
  readonly type: GLenum
  source = ''
  /** The result of the last `compileShader`. */
  compiled: CompiledShader | undefined

  constructor(owner: ObjectOwner, type: GLenum) {
    super(owner)
    this.type = type
  }

  get stage(): Stage {
    return this.type === GL.VERTEX_SHADER ? 'vertex' : 'fragment'
  }
}

export class GlProgram extends GlObject {
  static readonly interfaceName = 'WebGLProgram'
  readonly shaders: Record<Stage, GlShader | null> = { vertex: null, fragment: null }
  /** These two take effect at the next link. */
  readonly attributeBindings = new Map<string, number>()
  feedbackRequest: FeedbackRequest = { mode: GL.INTERLEAVED_ATTRIBS, names: [] }
  /** Null unless the last link succeeded. */
  executable: Executable | null = null
  infoLog = ''
  /** The result of the last `validateProgram` since the last link. */
  isValidated = false
  /** The number of active transform feedback objects that use this program. It cannot be linked until that is 0. */
  activeFeedbackCount = 0

  get attachedShaders(): GlShader[] {
    return Object.values(this.shaders).filter((shader) => shader !== null)
  }

  protected override destroy(): void {
    for (const shader of this.attachedShaders) shader.release()
    this.shaders.vertex = this.shaders.fragment = this.executable = null
  }
}

export class ProgramState {
  current: GlProgram | null = null
}
