export { decodeText } from './decode-text.ts'
export { loadModel } from './model/load-model.ts'
export { type ModelSceneOptions, modelScene } from './model/model-scene.ts'
export { type PoseOptions, poseModel } from './model/pose-model.ts'
export { generateTangents } from './model/tangents.ts'
export type {
  LoadModelOptions,
  MeshInstance,
  Model,
  ModelAnimation,
  ModelCamera,
  ModelMaterial,
  ModelPart,
} from './model/types.ts'
export { pbr } from './pbr/pbr.ts'
export type { PbrLightingOptions, PbrMaterial, PbrOptions } from './pbr/types.ts'
export { cubeFromCross, cubeFromEquirectangular, cubeFromFaces } from './resample/cube-maps.ts'
export {
  type Picture,
  type ResampledImage,
  type ResizeOptions,
  resize,
  type WarpOptions,
  warp,
} from './resample/resample.ts'
export type { Source } from './source.ts'
export { type Compression, compressTexture, decompressTexture } from './texture/compress-texture.ts'
export { encodeDds } from './texture/dds/encode-dds.ts'
export { type LoadCubeOptions, loadCubeTexture } from './texture/load-cube.ts'
export {
  type InspectedTexture,
  inspectTexture,
  isTextureFile,
  type LoadTextureOptions,
  loadTexture,
} from './texture/load-texture.ts'
export { decodePng } from './texture/png/decode-png.ts'
export { encodePng, type Rgba8Image } from './texture/png/encode-png.ts'
export { type TextureImageOptions, textureImage } from './texture/texture-image.ts'
export { toRgba8 } from './texture/to-rgba8.ts'
export { type MipOptions, withMips } from './texture/with-mips.ts'
