import { decodeBc1, decodeBc2, decodeBc3, decodeRgtc, decodeSignedRgtc } from './bc1-5'
import { decodeBc6h } from './bc6h'
import { decodeBc7 } from './bc7'
import { BlockFormat, getBlockBytes } from './block-format'
import { decodeEac, decodeEacAlphaPlane } from './eac'
import { decodeEtc2 } from './etc2'
import { setOutputBlock } from './planes'

function getDecodedTexelBytes(format: BlockFormat): usize {
  if (format === BlockFormat.Bc6h || format === BlockFormat.Bc6hSigned) return 16
  const isEac = format >= BlockFormat.EacR && format <= BlockFormat.EacRgSigned
  return isEac || format === BlockFormat.Bc4Signed || format === BlockFormat.Bc5Signed ? 8 : 4
}

/** @inline */
function decodeBlock(format: BlockFormat, block: usize): void {
  // biome-ignore format: one format a line
  switch (format) {
    case BlockFormat.Bc1: decodeBc1(block, false); break
    case BlockFormat.Bc1Opaque: decodeBc1(block, true); break
    case BlockFormat.Bc2: decodeBc2(block); break
    case BlockFormat.Bc3: decodeBc3(block); break
    case BlockFormat.Bc4: decodeRgtc(block, false); break
    case BlockFormat.Bc4Signed: decodeSignedRgtc(block, false); break
    case BlockFormat.Bc5: decodeRgtc(block, true); break
    case BlockFormat.Bc5Signed: decodeSignedRgtc(block, true); break
    case BlockFormat.Bc6h: decodeBc6h(block, false); break
    case BlockFormat.Bc6hSigned: decodeBc6h(block, true); break
    case BlockFormat.Bc7: decodeBc7(block); break
    case BlockFormat.Etc2Rgb: decodeEtc2(block, false, i8x16.splat(-1)); break
    case BlockFormat.Etc2PunchThrough: decodeEtc2(block, true, i8x16.splat(-1)); break
    case BlockFormat.Etc2Rgba: decodeEtc2(block + 8, false, decodeEacAlphaPlane(block)); break
    case BlockFormat.EacR: decodeEac(block, false, false); break
    case BlockFormat.EacRSigned: decodeEac(block, false, true); break
    case BlockFormat.EacRg: decodeEac(block, true, false); break
    case BlockFormat.EacRgSigned: decodeEac(block, true, true); break
  }
}

/**
 * Decodes `blockRowCount` block rows of one slice, cropped to `width` x `height`. `blocks` is the slice's first block
 * and `destination` its texel (0, 0), regardless of `firstBlockRow`. Texels are RGBA: bytes for 8-bit formats, i16 with
 * 32767 as 1 for signed and 11-bit formats, and f32 for BC6H. Missing channels default to (0, 0, 0, 1).
 */
export function decodeBlocks(
  format: BlockFormat,
  blocks: usize,
  width: i32,
  height: i32,
  firstBlockRow: i32,
  blockRowCount: i32,
  destination: usize,
  pitchBytes: usize,
): void {
  const blockBytes = getBlockBytes(format)
  const texelBytes = getDecodedTexelBytes(format)
  const end = min(height, 4 * (firstBlockRow + blockRowCount))
  let block = blocks + <usize>(firstBlockRow * ((width + 3) >> 2)) * blockBytes
  for (let y = 4 * firstBlockRow; y < end; y += 4) {
    const row = destination + <usize>y * pitchBytes
    for (let x = 0; x < width; x += 4) {
      setOutputBlock(row + <usize>x * texelBytes, pitchBytes, min(width - x, 4), min(height - y, 4))
      decodeBlock(format, block)
      block += blockBytes
    }
  }
}
