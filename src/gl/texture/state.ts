// Texture and sampler objects, and their bindings.
//
// Each level is a device texture of its own, and a draw lists the levels that it samples. So levels of any size and
// format can be defined in any order, and no texel is ever copied to form a mip chain.

import type { TextureKind } from '../../base/texture-shape.ts'
import type { Device } from '../../device/device.ts'
import { getFormatInfo } from '../../device/texture/format.ts'
import type { DeviceTexture, TextureSlice } from '../../device/texture/texture.ts'
import type { SampledTexture } from '../../device/texture/unit.ts'
import * as GL from '../constants/index.ts'
import { GlError } from '../core/error.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { GlObject, type ObjectOwner } from '../core/object.ts'
import { ResourceSet, resourceFinalizer } from '../core/resources.ts'
import type { InternalFormat } from './formats.ts'
import { PixelStore } from './pixel-store.ts'

/** The parameters that textures and sampler objects both have. A change replaces the object. */
export interface SamplerParameters {
  readonly minFilter: GLenum
  readonly magFilter: GLenum
  readonly wrapS: GLenum
  readonly wrapT: GLenum
  readonly wrapR: GLenum
  readonly minLod: number
  readonly maxLod: number
  readonly compareMode: GLenum
  readonly compareFunction: GLenum
  readonly maxAnisotropy: number
}

const DEFAULT_SAMPLER_PARAMETERS: SamplerParameters = {
  minFilter: GL.NEAREST_MIPMAP_LINEAR,
  magFilter: GL.LINEAR,
  wrapS: GL.REPEAT,
  wrapT: GL.REPEAT,
  wrapR: GL.REPEAT,
  minLod: -1000,
  maxLod: 1000,
  compareMode: GL.NONE,
  compareFunction: GL.LEQUAL,
  maxAnisotropy: 1,
}

export interface ImageShape {
  /** Any of the three may be 0. `depth` is 1 for a 2D image or a cube face. */
  readonly width: number
  readonly height: number
  readonly depth: number
  readonly format: InternalFormat
  /** The enum that defined the image, which may be unsized. */
  readonly internalformat: GLenum
}

/** The device textures of a level. The faces of a cube level share them if they have the same size and format. */
export interface ImageStorage {
  /** Color or depth. */
  readonly texture: DeviceTexture
  readonly stencil: DeviceTexture | null
}

/** One level, or one face of a level. It stays the same object for as long as its shape and storage do. */
export interface TextureImage extends ImageShape {
  readonly parent: GlTexture
  /** 0 unless the texture is a cube map. */
  readonly face: number
  /** Null if the image has no texels. */
  readonly storage: ImageStorage | null
  /** Whether the storage must be filled with the initial value before it is read or partly written. */
  needsInitialization: boolean
}

/** The device slices of an image. Each is null if the format lacks that aspect. */
export interface ImageAttachment {
  readonly color: TextureSlice | null
  readonly depth: TextureSlice | null
  readonly stencil: TextureSlice | null
}

/** How a complete texture is sampled with one set of parameters. */
export interface Sampling {
  readonly sampled: SampledTexture
  /** The kind of sampler uniform that may read it. */
  readonly samplerType: 'float' | 'int' | 'uint' | 'shadow'
  readonly firstLevel: number
  readonly lastLevel: number
}

export const hasSameShape = (a: ImageShape, b: ImageShape): boolean =>
  a.width === b.width && a.height === b.height && a.depth === b.depth && a.format === b.format

/** The color or depth texture of an image that has texels. */
export const getImageTexture = ({ storage }: TextureImage): DeviceTexture => (storage as ImageStorage).texture

/** Fills an image with zero bytes in its own format, if it has not been written yet. */
export function initializeImage(device: Device, image: TextureImage): void {
  const { storage, width, height, depth, face } = image
  if (!image.needsInitialization || !storage) return
  for (const texture of [storage.texture, storage.stencil]) {
    if (!texture) continue
    const row = new Uint8Array(width * getFormatInfo(texture.format).blockBytes)
    device.writeTexture({ texture, box: { x: 0, y: 0, z: face, width, height, depth } }, row, { bytesPerRow: 0 })
  }
  image.needsInitialization = false
}

/** `write` must replace every texel of `images`. If it fails, the storage that it did not zero never becomes readable. */
export function overwriteImages(images: readonly TextureImage[], write: () => void): void {
  try {
    write()
    for (const image of images) image.needsInitialization = false
  } catch (error) {
    for (const image of images) {
      image.needsInitialization = true
      image.parent.samplings = null
    }
    throw error
  }
}

export class GlTexture extends GlObject {
  static readonly interfaceName = 'WebGLTexture'
  /** 0 until the first binding. */
  target: GLenum = 0
  kind: TextureKind = '2d'
  parameters = DEFAULT_SAMPLER_PARAMETERS
  baseLevel = 0
  maxLevel = 1000
  /** The `levels` of `texStorage*`, or 0 for a mutable texture. */
  immutableLevelCount = 0
  /** A cache, with null for incomplete. It is dropped when an image or the range of levels changes. */
  samplings: {
    readonly featureCount: number
    readonly byParameters: WeakMap<SamplerParameters, Sampling | null>
  } | null = null
  /** By level, then by face. */
  private readonly images: (TextureImage | undefined)[][] = []

  get faceCount(): number {
    return this.target === GL.TEXTURE_CUBE_MAP ? 6 : 1
  }

  /** Undefined if the image has never been defined. */
  getImage(level: number, face = 0): TextureImage | undefined {
    return this.images[level]?.[face]
  }

  /** Makes every image undefined. */
  removeImages(): void {
    this.images.length = 0
    this.samplings = null
    this.resources.destroyAll()
  }

  /** The image must exist and have texels, and `layerOrFace` must be in range. */
  getAttachment(level: number, layerOrFace: number): ImageAttachment {
    const image = this.getImage(level, this.faceCount > 1 ? layerOrFace : 0) as TextureImage
    initializeImage(this.owner.device, image)
    const { texture, stencil } = image.storage as ImageStorage
    const slice = { texture, layer: layerOrFace }
    return {
      color: image.format.isColor ? slice : null,
      depth: image.format.isColor ? null : slice,
      stencil: stencil && { texture: stencil, layer: layerOrFace },
    }
  }

  /** Replaces an image with one that reads as zero. If the caller overwrites every texel, an equal image is kept. */
  defineImage(level: number, face: number, shape: ImageShape, isOverwritten = false): TextureImage {
    this.images[level] ??= []
    const faces = this.images[level]
    const previous = faces[face]
    if (isOverwritten && previous && hasSameShape(previous, shape) && previous.internalformat === shape.internalformat)
      return previous
    const { width, height, depth, format, internalformat } = shape
    const shared = faces.find((other) => other && other !== previous && hasSameShape(other, shape))?.storage
    const storage = shared ?? this.createStorage(shape)
    const level0 = storage?.texture.getLevel(0)
    // Storage that has never been used reads as zero, but a compressed format must decode zero bytes.
    const isUsed = level0 !== undefined && (level0.address !== 0 || level0.writeEpoch >= 0)
    const needsInitialization = isUsed || format.isCompressed
    const image = { parent: this, width, height, depth, format, internalformat, face, storage, needsInitialization }
    faces[face] = image
    this.samplings = null
    if (previous?.storage && !faces.some((other) => other?.storage === previous.storage)) {
      this.resources.destroy(previous.storage.texture)
      this.resources.destroy(previous.storage.stencil)
    }
    return image
  }

  private createStorage({ width, height, depth, format }: ImageShape): ImageStorage | null {
    if (width * height * depth === 0) return null
    const shape = { kind: this.kind, width, height, depth: depth * this.faceCount }
    const { device } = this.owner
    const texture = device.createTexture({ ...shape, format: format.deviceFormat })
    // Memory is allocated on first use, so only an image that can never fit fails here.
    const { byteLength } = texture.getLevel(0)
    if (byteLength > device.context.heap.maxBytes)
      throw new GlError(GL.OUT_OF_MEMORY, `the image needs ${byteLength} bytes, which exceeds the memory limit`)
    const stencil = format.stencilBits
      ? this.resources.add(device.createTexture({ ...shape, format: 'stencil8' }))
      : null
    return { texture: this.resources.add(texture), stencil }
  }
}

export class GlSampler extends GlObject {
  static readonly interfaceName = 'WebGLSampler'
  parameters = DEFAULT_SAMPLER_PARAMETERS
}

export class TextureUnit {
  readonly textures: Record<TextureKind, GlTexture | null> = { '2d': null, cube: null, '3d': null, '2d-array': null }
  sampler: GlSampler | null = null
}

export class TextureState {
  readonly units = Array.from({ length: GL_LIMITS.combinedTextureUnits }, () => new TextureUnit())
  activeUnitIndex = 0
  readonly pack = new PixelStore()
  readonly unpack = new PixelStore()
  unpackFlipY = false
  unpackPremultiplyAlpha = false
  unpackColorSpaceConversion: GLenum = GL.BROWSER_DEFAULT_WEBGL
  /** What samplers read in place of an incomplete texture, by the GL type of the sampler uniform. */
  readonly placeholders = new Map<GLenum, SampledTexture>()
  readonly placeholderResources: ResourceSet

  constructor({ device, resourceSets }: ObjectOwner) {
    this.placeholderResources = new ResourceSet(device, resourceSets)
    resourceFinalizer.register(this, this.placeholderResources)
  }

  get activeUnit(): TextureUnit {
    return this.units[this.activeUnitIndex]
  }
}
