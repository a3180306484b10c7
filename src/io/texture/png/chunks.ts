import { ByteReader, createCorruptError } from '../byte-reader.ts'

export const PNG_SIGNATURE = '\x89PNG\r\n\x1a\n'

export interface Chunk {
  type: string
  data: Uint8Array
}

const CRC_TABLE = /* @__PURE__ */ Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1
  return crc
})

function computeChunkCrc({ type, data }: Chunk): number {
  let crc = -1
  for (let i = 0; i < 4; i++) crc = CRC_TABLE[(crc ^ type.charCodeAt(i)) & 255] ^ (crc >>> 8)
  for (let i = 0; i < data.length; i++) crc = CRC_TABLE[(crc ^ data[i]) & 255] ^ (crc >>> 8)
  return ~crc >>> 0
}

const TEXEL_CHUNK_TYPES = ['IHDR', 'CgBI', 'PLTE', 'tRNS', 'IDAT']

/** Scans the chunks up to IEND without reading their data, and returns those of `types`. */
export function readChunks(bytes: Uint8Array, types = TEXEL_CHUNK_TYPES): (Chunk & { crc: number })[] {
  const reader = new ByteReader(bytes, 'PNG', 'big-endian').skip(PNG_SIGNATURE.length)
  const chunks = []
  for (;;) {
    const length = reader.readUint32()
    const chunk = { type: reader.readTag(4), data: reader.readBytes(length), crc: reader.readUint32() }
    if (chunk.type === 'IEND') return chunks
    if (types.includes(chunk.type)) chunks.push(chunk)
  }
}

export function checkCrc(chunk: Chunk & { crc: number }): void {
  if (computeChunkCrc(chunk) !== chunk.crc)
    throw createCorruptError('PNG', `its ${chunk.type} chunk fails its checksum`)
}

/** Serializes a file: the signature, `chunks` and IEND. */
export function writeChunks(chunks: Chunk[]): Uint8Array<ArrayBuffer> {
  const allChunks = [...chunks, { type: 'IEND', data: new Uint8Array() }]
  const file = new Uint8Array(allChunks.reduce((sum, chunk) => sum + chunk.data.length + 12, PNG_SIGNATURE.length))
  const view = new DataView(file.buffer)
  const encodeAscii = (text: string) => Array.from(text, (character) => character.charCodeAt(0))
  file.set(encodeAscii(PNG_SIGNATURE))
  let offset = PNG_SIGNATURE.length
  for (const chunk of allChunks) {
    view.setUint32(offset, chunk.data.length)
    file.set(encodeAscii(chunk.type), offset + 4)
    file.set(chunk.data, offset + 8)
    view.setUint32(offset + 8 + chunk.data.length, computeChunkCrc(chunk))
    offset += chunk.data.length + 12
  }
  return file
}
