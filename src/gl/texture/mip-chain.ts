// The levels that a texture uses, and their completeness: sections 3.8.10.4 and 3.8.13 of OpenGL ES 3.0.

import { getFullLevelCount, getLevelShape } from '../../base/texture-shape.ts'
import { type GlTexture, hasSameShape, type ImageShape, type TextureImage } from './state.ts'

/** An immutable texture clamps its base level to the levels that it has. */
export function getBaseLevel({ baseLevel, immutableLevelCount }: GlTexture): number {
  return immutableLevelCount > 0 ? Math.min(baseLevel, immutableLevelCount - 1) : baseLevel
}

/** The specification's q: the last level of a complete chain that starts with `base`. It may be below the base level. */
export function getLastLevel(texture: GlTexture, base: ImageShape): number {
  const { maxLevel, immutableLevelCount } = texture
  const baseLevel = getBaseLevel(texture)
  if (immutableLevelCount > 0) return Math.min(Math.max(baseLevel, maxLevel), immutableLevelCount - 1)
  return Math.min(maxLevel, baseLevel + getFullLevelCount({ ...base, kind: texture.kind }) - 1)
}

/** The shape of the image that is `levelOffset` levels after `base`. */
export function getMipShape(texture: GlTexture, base: ImageShape, levelOffset: number): ImageShape {
  const shape = getLevelShape({ ...base, kind: texture.kind }, levelOffset)
  return { ...shape, internalformat: base.internalformat }
}

/** The faces of a level, if each of them has `shape`. */
function findFaces(texture: GlTexture, level: number, shape: ImageShape): TextureImage[] | undefined {
  const faces = Array.from({ length: texture.faceCount }, (_, face) => texture.getImage(level, face))
  return faces.every((image): image is TextureImage => image !== undefined && hasSameShape(image, shape))
    ? faces
    : undefined
}

/** The faces of the base level, if they have texels and are cube complete. */
export function findBaseFaces(texture: GlTexture): TextureImage[] | undefined {
  const baseLevel = getBaseLevel(texture)
  const base = texture.getImage(baseLevel)
  return base?.storage ? findFaces(texture, baseLevel, base) : undefined
}

/** The faces of each level from the base level on, if the texture is mipmap complete. */
export function findMipChain(texture: GlTexture): TextureImage[][] | undefined {
  const [base] = findBaseFaces(texture) ?? []
  if (!base) return undefined
  const baseLevel = getBaseLevel(texture)
  const levelCount = getLastLevel(texture, base) - baseLevel + 1
  const chain = Array.from({ length: levelCount }, (_, index) =>
    findFaces(texture, baseLevel + index, getMipShape(texture, base, index)),
  )
  return levelCount > 0 && chain.every((faces) => faces !== undefined) ? chain : undefined
}
