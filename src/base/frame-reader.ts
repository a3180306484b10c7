/**
 * The key of the method that returns the last frame of a texelith/gl context, on its canvas. It is a
 * registered symbol, so texelith/testing reads the canvases of any copy of texelith/gl without importing one.
 */
export const READ_FRAME = Symbol.for('texelith.readFrame')

/** Calls the {@link READ_FRAME} method of `source`. Undefined if it has none. */
export function readLastFrame(
  source: unknown,
): { width: number; height: number; data: Uint8Array<ArrayBuffer> } | undefined {
  return Object(source)[READ_FRAME]?.()
}
