export { benchmarkWebGL, type WebGLBenchmarkOptions, type WebGLSetup } from './benchmark-webgl.ts'
export type { DriverResult, WebGLBenchmarkResult } from './compare-drivers.ts'
