import { Unzlib } from 'fflate/browser'
import { createCorruptError, createTruncatedError } from './byte-reader.ts'

/** The maximum compression ratio of Deflate. */
const MAX_RATIO = 1032
/** Input is inflated in steps of this size, so that decoding stops soon after `byteLength` bytes of output. */
const STEP_BYTES = 16384

/** Inflates a zlib stream, split into `chunks`, to exactly `byteLength` bytes. */
export function inflate(container: string, chunks: Uint8Array[], byteLength: number): Uint8Array {
  const streamBytes = chunks.reduce((sum, chunk) => sum + chunk.length, 0)
  if (streamBytes * MAX_RATIO < byteLength) {
    throw createTruncatedError(
      container,
      `${streamBytes} bytes of data cannot inflate to the ${byteLength} that its size requires`,
    )
  }
  const inflated = new Uint8Array(byteLength)
  let outputLength = 0
  const inflater = new Unzlib((bytes) => {
    inflated.set(bytes.subarray(0, byteLength - outputLength), outputLength)
    outputLength = Math.min(byteLength, outputLength + bytes.length)
  })
  try {
    for (const chunk of chunks) {
      for (let offset = 0; offset < chunk.length && outputLength < byteLength; offset += STEP_BYTES) {
        inflater.push(chunk.subarray(offset, offset + STEP_BYTES))
      }
    }
  } catch (cause) {
    throw createCorruptError(container, `its data does not inflate (${(cause as Error).message})`, cause)
  }
  if (outputLength < byteLength)
    throw createTruncatedError(container, `its data inflates to ${outputLength} of ${byteLength} bytes`)
  return inflated
}
