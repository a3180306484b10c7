// Generates framebuffers, and the calls that clear, copy and read them.

import type { SequenceBuilder } from './builder.ts'
import { ENUM_GROUPS, getArrayType } from './enums.ts'
import type { TypePrefix } from './programs.ts'
import { addBuffer, addTexture, isVolume, listImageTargets, type TextureInfo } from './textures.ts'

export interface FramebufferInfo {
  /** Null for the drawing buffer. */
  readonly variable: string | null
  readonly width: number
  readonly height: number
  readonly prefix: TypePrefix
  readonly isFloat: boolean
}

/** Formats that neither version can draw to. Corrupted calls still attach them. */
const UNRENDERABLE_FORMAT = /LUMINANCE|^ALPHA|SNORM|RGB9|^SRGB(8|_EXT)$|^RGB(16|32)/

const getDepthAttachment = (format: string): string =>
  /^DEPTH.*STENCIL/.test(format) ? 'DEPTH_STENCIL_ATTACHMENT' : `${format.match(/DEPTH|STENCIL/)}_ATTACHMENT`

/** The attached textures are appended to `textures`. */
export function addFramebuffer(builder: SequenceBuilder, textures: TextureInfo[]): FramebufferInfo {
  const side = builder.pick([8, 16, 70])
  const sampleCount = builder.version === 2 && builder.pickBoolean(0.2) ? 4 : 0
  const variable = builder.addCreation('Framebuffer')
  builder.addCall('bindFramebuffer', 'FRAMEBUFFER', variable)

  /** Attaches a color image, or without `colorAttachment` a depth or stencil one. Returns its format and type. */
  function attachImage(colorAttachment?: string): string {
    if (sampleCount > 0 || builder.pickBoolean(0.4)) {
      const renderbuffer = builder.addCreation('Renderbuffer')
      const format = builder.pickEnum(
        ENUM_GROUPS[colorAttachment ? 'renderbufferColorFormat' : 'renderbufferDepthFormat'],
      )
      builder.addCall('bindRenderbuffer', 'RENDERBUFFER', renderbuffer)
      if (sampleCount === 0) builder.addCall('renderbufferStorage', 'RENDERBUFFER', format, side, side)
      else builder.addCall('renderbufferStorageMultisample', 'RENDERBUFFER', sampleCount, format, side, side)
      const attachment = colorAttachment ?? getDepthAttachment(format)
      builder.addCall('framebufferRenderbuffer', 'FRAMEBUFFER', attachment, 'RENDERBUFFER', renderbuffer)
      return format
    }
    const texture = addTexture(builder, {
      target: builder.version === 2 && builder.pickBoolean(0.3) ? undefined : 'TEXTURE_2D',
      acceptsFormat: (format) =>
        format.isDepth === !colorAttachment && !UNRENDERABLE_FORMAT.test(format.internalFormat),
      size: [side, side],
    })
    const { target, format } = texture
    const attachment = colorAttachment ?? getDepthAttachment(format.format)
    const imageTarget = builder.pick(listImageTargets(target))
    if (isVolume(target)) builder.addCall('framebufferTextureLayer', 'FRAMEBUFFER', attachment, texture.variable, 0, 1)
    else builder.addCall('framebufferTexture2D', 'FRAMEBUFFER', attachment, imageTarget, texture.variable, 0)
    textures.push(texture)
    return `${format.internalFormat} ${format.type}`
  }

  const format = attachImage('COLOR_ATTACHMENT0')
  if (builder.pickBoolean(0.15)) {
    attachImage('COLOR_ATTACHMENT1')
    builder.addCall('drawBuffers', ['COLOR_ATTACHMENT0', 'COLOR_ATTACHMENT1'])
  }
  if (builder.pickBoolean()) attachImage()
  builder.addCall('checkFramebufferStatus', 'FRAMEBUFFER')
  const prefix = /UI\b/.test(format) ? 'u' : /\dI\b/.test(format) ? 'i' : ''
  return { variable, width: side, height: side, prefix, isFloat: /\dF|FLOAT/.test(format) }
}

export function addClear(builder: SequenceBuilder, { variable, prefix }: FramebufferInfo): void {
  builder.addCall('bindFramebuffer', 'FRAMEBUFFER', variable)
  if (prefix) builder.addCall(`clearBuffer${prefix === 'u' ? 'ui' : 'i'}v`, 'COLOR', 0, [1, 2, 3, 4])
  else {
    builder.addCall('clearColor', builder.pickFloat(), builder.pickFloat(), builder.pickFloat(), builder.pickFloat())
    builder.addCall('clear', builder.pick([0x4000, 0x4500, 0x4500, 0x100, 0x400]))
  }
}

export function addBlit(builder: SequenceBuilder, source: FramebufferInfo, destination: FramebufferInfo): void {
  const pickCorners = ({ width, height }: FramebufferInfo) =>
    [width, height, width, height].map((side) => builder.pickInteger(-2, side + 2))
  const corners = builder.pickBoolean()
    ? [0, 0, source.width, source.height, 0, 0, source.width, source.height]
    : [...pickCorners(source), ...pickCorners(destination)]
  builder.addCall('bindFramebuffer', 'READ_FRAMEBUFFER', source.variable)
  builder.addCall('bindFramebuffer', 'DRAW_FRAMEBUFFER', destination.variable)
  const mask = builder.pick([0x4000, 0x4000, 0x4000, 0x100, 0x4500])
  builder.addCall('blitFramebuffer', ...corners, mask, builder.pickEnum('NEAREST NEAREST LINEAR'))
}

export function addRead(builder: SequenceBuilder, framebuffer: FramebufferInfo, margin = builder.pick([0, 2])): void {
  const { variable, width, height, prefix, isFloat } = framebuffer
  const type = { '': isFloat ? 'FLOAT' : 'UNSIGNED_BYTE', i: 'INT', u: 'UNSIGNED_INT' }[prefix]
  const args = [-margin, margin, width, height, prefix ? 'RGBA_INTEGER' : 'RGBA', type]
  const pixels = builder.createArray(getArrayType(type), 4 * (width + 2) * height, 0)
  builder.addCall('bindFramebuffer', 'FRAMEBUFFER', variable)
  if (builder.version === 1 || builder.pickBoolean(0.6)) builder.addCall('readPixels', ...args, pixels)
  else if (builder.pickBoolean()) builder.addCall('readPixels', ...args, pixels, 4)
  else {
    addBuffer(builder, 'PIXEL_PACK_BUFFER', pixels)
    builder.addCall('readPixels', ...args, 4)
    builder.addCall('getBufferSubData', 'PIXEL_PACK_BUFFER', 0, pixels)
    builder.addCall('bindBuffer', 'PIXEL_PACK_BUFFER', null)
  }
}
