// Compares the outcomes of a sequence on texelith and on Chromium with SwiftShader.

import type { Outcome } from './replay.ts'
import { formatCall, type Sequence } from './sequence.ts'

/** Sequences for the comparison do not enable these. */
export const SWIFTSHADER_MISSING_EXTENSIONS = [
  'EXT_texture_norm16',
  'KHR_parallel_shader_compile',
  'WEBGL_provoking_vertex',
]

/** Calls whose return values depend on the implementation. Their errors are still compared. */
const IMPLEMENTATION_RESULTS = [
  /^get(SupportedExtensions|\w+InfoLog|ActiveUniforms?|ActiveAttrib|UniformIndices|InternalformatParameter)\(/,
  /^getParameter\((MAX_|MIN_|COMPRESSED_|ALIASED|UNMASKED|IMPLEMENTATION|VENDOR|RENDERER|VERSION|SHADING|SUBPIXEL)/,
  /UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES|UNIFORM_BUFFER_OFFSET_ALIGNMENT/,
]

/** The patterns match `VERSION CALL: ERROR / CHROMIUM_ERROR`, with `none` for no error. */
interface Deviation {
  readonly pattern: RegExp
  /** If it is set, an earlier call must match it. */
  readonly after?: RegExp
  /** Whether the two states differ afterwards, so that later calls cannot be compared. */
  readonly isFinal?: boolean
}

const FAILED_POINTER = /vertexAttribI?Pointer.*: INVALID/

/** Where Chromium departs from the specification, and texelith does not follow it. */
// biome-ignore format: one deviation a line
const DEVIATIONS: Deviation[] = [
  // Without an array buffer it does not check the other arguments.
  { pattern: /vertexAttribI?Pointer\(.*, 0\): INVALID_\w+ \/ none/, isFinal: true },
  // It caches the arguments of some calls that fail.
  { pattern: /getVertexAttrib.*: none \/ none/, after: FAILED_POINTER },
  { pattern: /(draw|Draw)(Arrays|Elements|Range).*: INVALID_OPERATION \/ INVALID/, after: FAILED_POINTER },
  { pattern: /getRenderbufferParameter.*: none \/ none/, after: /renderbufferStorage.*: INVALID/ },
  { pattern: /getIndexedParameter.*: none \/ none/, after: /bindBufferRange.*: INVALID/ },
  { pattern: /getFramebufferAttachmentParameter.*: \w+ \/ none/, after: /framebufferTexture.*: INVALID/ },
  // It passes a 3D `textarget` on to `framebufferTextureLayer`.
  { pattern: /framebufferTexture2D\(.*TEXTURE_(3D|2D_ARRAY).*: INVALID_ENUM/, isFinal: true },
  // It rejects a rectangle whose end exceeds 31 bits.
  { pattern: /readPixels\((-?\d+, )?2147483647.* \/ INVALID_OPERATION/ },
  // It checks WebGL 1's depth and stencil attachments in later calls, when it passes them to the driver.
  { pattern: /^1 framebufferTexture2D\(\w+, (DEPTH|STENCIL).*: INVALID_\w+ \/ none/, isFinal: true },
  { pattern: /: none \/ INVALID_FRAMEBUFFER/, after: /^1 framebufferTexture2D\(\w+, (DEPTH|STENCIL).*: INVALID/, isFinal: true },
  // It takes null pixels for an offset into the unpack buffer.
  { pattern: /texSubImage3D\(.*null\): INVALID_VALUE \/ INVALID_OPERATION/ },
  // It checks an empty array before it ignores a null location.
  { pattern: /uniform\w+v\(.*length:0,.*: none \/ INVALID_VALUE/ },
  // A lost context still validates some calls, and gives a fence in place of null.
  { pattern: /fenceSync.*: none \/ none|createShader.*: none \/ INVALID_ENUM/, after: /loseContext/, isFinal: true },
  { pattern: /: none \/ INVALID/, after: /loseContext/ },
  // It converts an image source before it validates the call, and fails on an empty one or an invalid type.
  { pattern: /image:.* \/ OUT_OF_MEMORY/, isFinal: true },
  { pattern: /image:.*: INVALID_OPERATION \/ INVALID_VALUE/ },
  // It ignores `border` and UNPACK_SKIP_IMAGES for an image source.
  { pattern: /texImage\dD\(.*, [1-9]\d*, \w+, \w+, {image:.*: INVALID_VALUE \/ none/, isFinal: true },
  { pattern: /Image3D\(.*image:.*: INVALID_OPERATION \/ none/, after: /UNPACK_SKIP_IMAGES, [1-9]/, isFinal: true },
  // It draws instances past the end of a buffer, for which WebGL 1's conformance suite requires an error.
  { pattern: /^1 \w+Instanced\w+\(.*: INVALID_OPERATION \/ none/ },
  // Its multi-draws do nothing if no program is in use.
  { pattern: /multiDraw\w+\(.*: INVALID_OPERATION \/ none/ },
  // Its drawing buffer has depth whenever it has stencil, and the reverse.
  { pattern: /blitFramebuffer\(.*, (256|1024|17664), NEAREST\): INVALID_OPERATION \/ none/ },
  // A program that is not linked has no feedback mode.
  { pattern: /TRANSFORM_FEEDBACK_BUFFER_MODE\): none \/ none/ },
  // For this method, OES_texture_half_float does not imply EXT_color_buffer_half_float.
  { pattern: /^1 drawingBufferStorage\(RGBA16F.*: none \/ INVALID_ENUM/, isFinal: true },
  // Draw buffers past the last list keep their values, and WebGL 1 does not clamp the clear color.
  { pattern: /(getParameter\(DRAW_BUFFER|^1 getParameter\(COLOR_CLEAR_VALUE).*: none \/ none/ },
]

export interface Comparison {
  /** The indices of the calls that differ. */
  readonly differences: number[]
  /** The comparison ends where the states diverge: at a call that only one side accepts. */
  readonly comparedCount: number
}

export function compareOutcomes({ version, calls }: Sequence, actual: Outcome[], expected: Outcome[]): Comparison {
  const differences: number[] = []
  const descriptions: string[] = []
  for (const [index, reference] of expected.entries()) {
    const { error, result } = actual[index]
    const callText = formatCall(calls[index])
    const description = `${version} ${callText}: ${error || 'none'} / ${reference.error || 'none'}`
    descriptions.push(description)
    if (error === reference.error && (error || result === reference.result)) continue
    if (error === reference.error && IMPLEMENTATION_RESULTS.some((pattern) => pattern.test(callText))) continue
    const deviation = DEVIATIONS.find(
      ({ pattern, after }) => pattern.test(description) && (!after || descriptions.some((text) => after.test(text))),
    )
    if (!deviation) differences.push(index)
    if (deviation ? deviation.isFinal : !error !== !reference.error) break
  }
  return { differences, comparedCount: descriptions.length }
}
