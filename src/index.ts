export { TexelithError } from './base/error.ts'
export { FORMATS, type FormatInfo, type TextureFormat } from './base/formats.ts'
export { LIMITS } from './base/limits.ts'
export { linearToSrgb, srgbToLinear } from './base/math/color.ts'
export {
  fromQuaternion,
  identity,
  invert,
  multiply,
  rotation,
  rotationX,
  rotationY,
  rotationZ,
  scaling,
  transformPoint,
  translation,
  transpose,
} from './base/math/matrix.ts'
export { atan2, cos, exp2, log2, pow, sin, tan } from './base/math/scalar.ts'
export type {
  BlendFactor,
  BlendOperation,
  BlendOptions,
  BlendPreset,
  RenderStateOptions,
  StencilOperation,
  StencilOptions,
} from './base/render-state.ts'
export type { AddressMode } from './base/sampler.ts'
export type { TextureKind, TextureShape } from './base/texture-shape.ts'
export type { Bounds, Color, CompareFunction, Mat4, Rect, Vec3 } from './base/values.ts'
export { type BenchmarkOptions, benchmark } from './benchmark/benchmark.ts'
export type { BenchmarkResult } from './benchmark/timing.ts'
export { createRenderer, type RendererOptions, type WasmRenderer } from './renderer/index.ts'
export { drawBounds } from './scene/bounds.ts'
export { cubeFaceCamera, lookAt, orthographic, perspective } from './scene/camera.ts'
export { phong, unlit } from './scene/material.ts'
export { createMesh } from './scene/mesh.ts'
export { type BakeOptions, bakeTexture, cellular, checker, noise, type TexelFunction } from './scene/procedural.ts'
export { createRenderTarget } from './scene/render-target.ts'
export { box, plane, sphere, torus } from './scene/shapes.ts'
export { createTexture } from './scene/texture.ts'
export type {
  LayerOptions,
  MapInput,
  MapOptions,
  Material,
  PhongOptions,
  SurfaceMaterial,
  UnlitOptions,
} from './scene/types/material.ts'
export type { Attribute, Mesh, MeshData, MeshOptions, Topology } from './scene/types/mesh.ts'
export type {
  CacheStats,
  ReadOptions,
  RenderedImage,
  Renderer,
  RendererInfo,
  RenderOptions,
  RgbaImage,
  SampleOptions,
  TargetImage,
} from './scene/types/renderer.ts'
export * from './scene/types/reports.ts'
export type { Filter, SamplerOptions } from './scene/types/sampler.ts'
export type * from './scene/types/scene.ts'
export type {
  ExternalImage,
  ProceduralOptions,
  ProceduralTexture,
  RenderTarget,
  RenderTargetData,
  RenderTargetOptions,
  Sampleable,
  TargetFormat,
  TexelArray,
  Texture,
  TextureData,
  TextureOptions,
  TextureUpdate,
} from './scene/types/texture.ts'
