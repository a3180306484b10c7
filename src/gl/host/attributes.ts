import type { ContextAttributes } from '../framebuffer/drawing-buffer.ts'

const DEFAULT_ATTRIBUTES = {
  alpha: true,
  antialias: true,
  depth: true,
  desynchronized: false,
  failIfMajorPerformanceCaveat: false,
  powerPreference: 'default',
  premultipliedAlpha: true,
  preserveDrawingBuffer: false,
  stencil: false,
} as const

function convertPowerPreference(value: unknown): string {
  const name = `${value}`
  if (['default', 'low-power', 'high-performance'].includes(name)) return name
  throw new TypeError(`powerPreference is '${name}', which is not a valid value of type WebGLPowerPreference.`)
}

/** Web IDL's conversion of a WebGLContextAttributes dictionary. Any value that is not an object gives the defaults. */
export function convertAttributes(dictionary: unknown): ContextAttributes {
  const entries = Object.entries(DEFAULT_ATTRIBUTES).map(([key, defaultValue]) => {
    const value = Reflect.get(Object(dictionary), key)
    if (value === undefined) return [key, defaultValue]
    return [key, key === 'powerPreference' ? convertPowerPreference(value) : Boolean(value)]
  })
  return { ...Object.fromEntries(entries), xrCompatible: false }
}
