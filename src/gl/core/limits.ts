import { LIMITS } from '../../base/limits.ts'

/** The implementation limits. They are the same on every host. */
export const GL_LIMITS = {
  textureSize: LIMITS.side,
  cubeMapTextureSize: LIMITS.side,
  texture3dSize: LIMITS.slices,
  arrayTextureLayers: LIMITS.slices,
  renderbufferSize: LIMITS.side,
  viewportSize: LIMITS.side,
  pointSize: 1024,
  samples: 4,
  drawBuffers: 8,
  vertexAttributes: 16,
  stageTextureUnits: 16,
  combinedTextureUnits: 32,
  stageUniformVectors: 1024,
  varyingVectors: 30,
  stageUniformBlocks: 12,
  uniformBufferBindings: 24,
  uniformBlockBytes: 65536,
  uniformBufferOffsetAlignment: 256,
  feedbackBuffers: 4,
  feedbackSeparateComponents: 4,
  feedbackInterleavedComponents: 120,
  clipDistances: 8,
  minTexelOffset: -8,
  maxTexelOffset: 7,
} as const
