import { Storage } from '../texture/level'
import { Pattern } from './pattern'

export enum TextureKind {
  Planar,
  Array,
  Volume,
  Cube,
}

export enum WrapMode {
  Repeat,
  /** For cubes: coordinates are already on the face, and the gutter makes filtering seamless. */
  Gutter,
  Border,
  Clamp,
  Mirror,
  MirrorOnce,
}

export enum MipFilter {
  None,
  Nearest,
  Linear,
}

/** A compare function is the bit mask of the outcomes for which it passes. */
export enum CompareOutcome {
  Less = 1,
  Equal = 2,
  Greater = 4,
}

/** A texture and its sampler state. */
@unmanaged
export class TextureUnit {
  border: v128 = f32x4.splat(0)
  levelsAddress: usize = 0
  /** The `SumTable` of level 0, which replaces the filters, or 0. */
  sumsAddress: usize = 0
  /** Set for a procedural texture, which has no levels. */
  pattern: Pattern | null = null
  lastLevel: f32 = 0
  kind: TextureKind = TextureKind.Planar
  storage: Storage = Storage.Unorm8
  addressU: WrapMode = WrapMode.Repeat
  addressV: WrapMode = WrapMode.Repeat
  addressW: WrapMode = WrapMode.Repeat
  mipFilter: MipFilter = MipFilter.None
  maxAnisotropy: f32 = 1
  lodBias: f32 = 0
  lodMin: f32 = 0
  lodMax: f32 = 0
  /** A mask of `CompareOutcome`, with the reference as the left operand and the texel as the right. */
  compare: i32 = 0
  magNearest: bool = false
  minNearest: bool = false
  /** Whether texels are integers, which are returned unconverted. Every filter must then be nearest. */
  isInteger: bool = false
  /** Whether a comparison clamps its reference to 0..1, as for a fixed-point depth format. */
  clampsReference: bool = false
}

/** @inline */
export function usesBorder(unit: TextureUnit): bool {
  if (unit.kind === TextureKind.Volume && unit.addressW === WrapMode.Border) return true
  return unit.addressU === WrapMode.Border || unit.addressV === WrapMode.Border
}
