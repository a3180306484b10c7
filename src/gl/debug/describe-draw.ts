// Describes a journaled draw by the user's names and objects.

import type { LookupReport } from '../../base/reports.ts'
import { countComponents, isNumeric } from '../../compiler/front/index.ts'
import type { SampledTexture } from '../../device/texture/unit.ts'
import type { TrackingDevice } from '../core/tracking-device.ts'
import { type BlockMember, listWordIndices } from '../program/link/std140.ts'
import type { LeafType } from '../program/variables.ts'
import { bindingSources } from '../texture/resolve.ts'
import type { DrawEntry } from './journal.ts'
import type { GlDrawReport, GlLookupReport } from './reports.ts'

function decodeWords(words: Int32Array<ArrayBuffer>, type: LeafType): number[] {
  const scalar = isNumeric(type) ? type.scalar : 'int'
  const ArrayType = scalar === 'float' ? Float32Array : scalar === 'uint' ? Uint32Array : Int32Array
  return [...new ArrayType(words.buffer)]
}

function readUniforms(
  device: TrackingDevice,
  { executable, state }: DrawEntry,
  words: Int32Array,
): GlDrawReport['uniforms'] {
  const { uniforms, blocks } = executable.linked
  const values = new Map<string, number[]>()
  for (const { name, type, length = 1, wordOffset } of uniforms) {
    // A name that starts with `#` is internal.
    if (wordOffset >= 0 && !name.startsWith('#'))
      values.set(name, decodeWords(words.slice(wordOffset, wordOffset + length * countComponents(type)), type))
  }
  for (const [blockIndex, { buffer, byteOffset = 0 }] of (state.uniformBuffers ?? []).entries()) {
    const block = blocks[blockIndex]
    const blockWords = new Int32Array(block.byteLength / 4)
    device.readBuffer(buffer, byteOffset, blockWords)
    for (const uniform of block.uniformIndices.map((index) => uniforms[index])) {
      // The elements of an array of blocks share their active uniforms.
      const name = block.name.endsWith(']') ? block.name + uniform.name.slice(uniform.name.indexOf('.')) : uniform.name
      const memberWords = Int32Array.from(listWordIndices(uniform as BlockMember), (index) => blockWords[index])
      values.set(name, decodeWords(memberWords, uniform.type))
    }
  }
  return Object.fromEntries(values)
}

/** `words` is the draw's uniform words. Its uniform buffers must be unchanged. */
export function describeDraw(device: TrackingDevice, entry: DrawEntry, words: Int32Array): GlDrawReport {
  const { call, index, drawId, program, executable } = entry
  return { index, ...call, drawId, program, programName: executable.name, uniforms: readUniforms(device, entry, words) }
}

export function describeLookup(
  device: TrackingDevice,
  { executable, state }: DrawEntry,
  { texture: sampler, ...lookup }: LookupReport,
): GlLookupReport {
  const binding = state.textures?.[
    executable.linked.device.textures.findIndex(({ name }) => name === sampler)
  ] as SampledTexture
  const { texture, firstLevel = 0 } = bindingSources.get(binding) ?? {}
  return {
    sampler,
    texture: texture?.handle ?? null,
    isRendered: device.renderedTextures.has(binding.texture),
    ...lookup,
    lod: lookup.lod === null ? null : firstLevel + lookup.lod,
    taps: lookup.taps.map((tap) => ({ ...tap, level: firstLevel + tap.level })),
  }
}
