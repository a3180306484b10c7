import type { Framebuffer } from '../../device/pass/framebuffer.ts'
import * as GL from '../constants/index.ts'
import { GlObject, replaceReference } from '../core/object.ts'
import type { InternalFormat } from '../texture/formats.ts'
import type { GlTexture, ImageAttachment } from '../texture/state.ts'
import { type Aspect, GlRenderbuffer } from './renderbuffer.ts'

/** One image of a texture, or a renderbuffer. */
export interface Attachment {
  readonly object: GlTexture | GlRenderbuffer
  readonly level: number
  /** The layer, depth slice or cube face. */
  readonly layer: number
}

export interface AttachedImage {
  readonly width: number
  readonly height: number
  readonly format: InternalFormat
}

/** Undefined if the attachment's image has never been defined. */
export function getAttachedImage({ object, level, layer }: Attachment): AttachedImage | undefined {
  if (object instanceof GlRenderbuffer) return object.isDefined ? object : undefined
  return object.getImage(level, object.faceCount > 1 ? layer : 0)
}

/** For an attachment of a complete framebuffer, as is `getFormat`. */
export const getSlices = ({ object, level, layer }: Attachment): ImageAttachment =>
  object instanceof GlRenderbuffer ? object.slices : object.getAttachment(level, layer)

export const getFormat = (attachment: Attachment): InternalFormat =>
  (getAttachedImage(attachment) as AttachedImage).format

export const getSamples = ({ object }: Attachment): number => (object instanceof GlRenderbuffer ? object.samples : 0)

export const isSameImage = (a: Attachment, b: Attachment): boolean =>
  a.object === b.object && a.level === b.level && a.layer === b.layer

/** A complete framebuffer, as draws and clears see it. */
export interface DrawTarget {
  readonly framebuffer: Framebuffer
  readonly width: number
  readonly height: number
  /** By draw buffer, up to the last one that has an image. Null for NONE and for a missing attachment. */
  readonly colorFormats: readonly (InternalFormat | null)[]
  /** 0 or 4. */
  readonly samples: number
  readonly isDrawingBuffer: boolean
  /** The attached texture images, whether or not they are draw buffers. */
  readonly textureAttachments: readonly Attachment[]
  readonly depthRenderbuffer: GlRenderbuffer | null
}

export class GlFramebuffer extends GlObject {
  static readonly interfaceName = 'WebGLFramebuffer'
  /** By attachment point. Only WebGL 1 has an entry for DEPTH_STENCIL_ATTACHMENT. */
  readonly attachments = new Map<GLenum, Attachment>()
  /** Entry `i` is NONE or COLOR_ATTACHMENTi, and the others are NONE. For the drawing buffer, COLOR_ATTACHMENT0 is BACK. */
  drawBuffers: readonly GLenum[] = [GL.COLOR_ATTACHMENT0]
  readBuffer: GLenum = GL.COLOR_ATTACHMENT0
  /** The last result of `resolveDrawTarget`. */
  drawTarget: DrawTarget | null = null

  setAttachment(point: GLenum, attachment: Attachment | null): void {
    replaceReference(this.attachments.get(point)?.object ?? null, attachment?.object ?? null)
    if (attachment) this.attachments.set(point, attachment)
    else this.attachments.delete(point)
    this.drawTarget = null
  }

  getDepthOrStencil(aspect: Exclude<Aspect, 'color'>): Attachment | undefined {
    const point = aspect === 'depth' ? GL.DEPTH_ATTACHMENT : GL.STENCIL_ATTACHMENT
    return this.attachments.get(point) ?? this.attachments.get(GL.DEPTH_STENCIL_ATTACHMENT)
  }

  /** By draw buffer. */
  listDrawAttachments(): (Attachment | undefined)[] {
    const attachments = this.drawBuffers.map((point) => this.attachments.get(point))
    return attachments.slice(0, attachments.findLastIndex(Boolean) + 1)
  }

  detach(object: GlObject): void {
    for (const [point, attachment] of this.attachments)
      if (attachment.object === object) this.setAttachment(point, null)
  }

  protected override destroy(): void {
    for (const point of this.attachments.keys()) this.setAttachment(point, null)
  }
}
