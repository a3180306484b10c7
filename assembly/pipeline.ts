// The state of a draw, as src/device/draw encodes it: program, fixed-function stages and outputs.

/** When a draw's fragments are tested and shaded. */
export enum ShadingOrder {
  /** The draw replaces color, so only fragments that are still visible at the end of a run of such draws are shaded. */
  Deferred,
  /** Depth and stencil tests come first, then fragments are shaded and written in submission order. */
  Early,
  /** The shader decides coverage or depth, so the tests that write come after shading. */
  Late,
}

/** The system values that a fragment shader reads. */
export enum FragmentInput {
  Position = 1,
  FrontFacing = 2,
  Alive = 4,
  PointCoordinate = 8,
}

export enum BlendOperand {
  None,
  SourceAlpha,
  Source,
  Destination,
  DestinationAlpha,
  Saturated,
  Constant,
  ConstantAlpha,
}

export enum BlendOperation {
  Add,
  Subtract,
  ReverseSubtract,
  Min,
  Max,
}

/** Each factor is `offset + sign * operand`. */
@unmanaged
export class BlendEquation {
  operation: BlendOperation = BlendOperation.Add
  source: BlendOperand = BlendOperand.None
  sourceOffset: f32 = 0
  sourceSign: f32 = 0
  destination: BlendOperand = BlendOperand.None
  destinationOffset: f32 = 0
  destinationSign: f32 = 0
}

/** How a tile stores one sample of an attachment. */
export enum TileFormat {
  /** One tile buffer of RGBA bytes. */
  Unorm8,
  Srgb8,
  /** One tile buffer: f32 depth or i32 stencil. */
  Scalar,
  /** Four tile buffers, of f32 or i32, rounded to the attachment's `pixelFormat`. */
  Planar,
}

/** How one fragment output is written to one color attachment. */
@unmanaged
export class ColorTarget {
  blendConstant: v128 = f32x4.splat(0)
  next: ColorTarget | null = null
  attachmentIndex: i32 = 0
  /** The first of the output's four registers. */
  register: i32 = 0
  blendColor: BlendEquation | null = null
  blendAlpha: BlendEquation | null = null
  colorMask: i32 = 0
  /** The attachment's format, or `Srgb8` to treat the bytes of a `Unorm8` attachment as sRGB. */
  format: TileFormat = TileFormat.Unorm8
  /** Whether the source alpha is replaced with 1. */
  forceOpaque: bool = false
  /** Whether the source is clamped to 0..1, as normalized formats require. */
  clampsSource: bool = false
}

export enum StencilOperation {
  Keep,
  Zero,
  Replace,
  Invert,
  IncrementClamp,
  DecrementClamp,
  IncrementWrap,
  DecrementWrap,
}

/** A comparison of a with b passes where `a - b + bias < limit`. With wraparound that expresses all eight functions. */
@unmanaged
export class StencilFace {
  compareBias: i32 = 0
  compareLimit: i32 = 0
  reference: i32 = 0
  readMask: i32 = 0
  writeMask: i32 = 0
  fail: StencilOperation = StencilOperation.Keep
  depthFail: StencilOperation = StencilOperation.Keep
  pass: StencilOperation = StencilOperation.Keep
}

@unmanaged
export class Pipeline {
  /** Inclusive pixel bounds. */
  scissorLeft: i32 = 0
  scissorTop: i32 = 0
  scissorRight: i32 = 0
  scissorBottom: i32 = 0
  /** The viewport transform, from NDC to subpixels. `scaleY` is negative if clip +y points to row 0. */
  scaleX: f32 = 0
  scaleY: f32 = 0
  centerX: i32 = 0
  centerY: i32 = 0
  /** Window depth is `z / w * depthScale + depthOffset`. */
  depthScale: f32 = 0
  depthOffset: f32 = 0
  /** The near plane is `z = nearZ * w`: -1 or 0. */
  nearZ: f32 = 0
  /** The guard band in clip space: powers of two, so that f32 and f64 agree on what is inside. */
  guardX: f32 = 0
  guardY: f32 = 0

  /** The function table index of the program's vertex stage. The fragment stage is next. */
  programSlot: i32 = 0
  smoothVaryingCount: i32 = 0
  /** The last this many of the smooth varyings are interpolated at the centroid. */
  centroidVaryingCount: i32 = 0
  flatVaryingCount: i32 = 0
  /** Bits of `FragmentInput`. */
  fragmentInputs: i32 = 0
  verticesPerPrimitive: i32 = 0
  /** The vertex of each primitive that flat varyings are read from. */
  provokingVertex: i32 = 0
  /** 0 if the vertex stage writes it. */
  pointSize: f32 = 0
  /** The address of the first `FeedbackOutput`, or 0. */
  feedbackOutputs: usize = 0

  order: ShadingOrder = ShadingOrder.Deferred
  /** As in `StencilFace`. */
  depthCompareBias: i32 = 0
  depthCompareLimit: i32 = 0
  depthBias: f32 = 0
  depthSlopeBias: f32 = 0
  /** The largest code of a normalized depth format, or 0 for float depth. */
  maxDepthCode: f32 = 0
  /** The bits of a `FragmentQuad`'s coverage that may be set. */
  coverageMask: i32 = 0
  stencilFront: StencilFace | null = null
  stencilBack: StencilFace | null = null
  /** The address of a u64 that counts the samples that pass the tests, or 0. */
  occlusionCounter: usize = 0
  colorTargets: ColorTarget | null = null

  /** Whether the vertex stage reads `Register.VertexIndex` or `Register.InstanceIndex`. */
  readsVertexIndices: bool = false
  rasterizerDiscard: bool = false
  cullClockwise: bool = false
  cullCounterClockwise: bool = false
  frontIsClockwise: bool = false
  /** Whether row 0 is the top of the image. */
  isTopDown: bool = false
  depthWrite: bool = false
  /** Whether to test before shading. A late draw does if no fragment that fails then could pass afterwards. */
  testsEarly: bool = false
  /** No stencil test, scissor edge inside a quad, sample mask or depth rounding applies. */
  testsDepthOnly: bool = false
  /** `testsEarly` and `testsDepthOnly` with one sample: the scan loop tests depth itself. */
  testsInScan: bool = false
  writesShaderDepth: bool = false
  alphaToCoverage: bool = false
  /** Whether a line is a rectangle, not a parallelogram. */
  strictLines: bool = false
}
