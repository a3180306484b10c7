// Immutable pipeline state.

import { getOrCreate } from '../../base/get-or-create.ts'
import type { BlendComponent, BlendFactor, RenderState, StencilFace, StencilState } from '../../base/render-state.ts'
import type { Vec4Tuple } from '../../base/values.ts'
import type { DeviceProgram } from './program-table.ts'

export interface DeviceBlendComponent extends Pick<BlendComponent, 'operation'> {
  readonly srcFactor: BlendFactor | 'constant-alpha' | 'one-minus-constant-alpha'
  readonly dstFactor: DeviceBlendComponent['srcFactor']
}

/** How one fragment output is written to its attachment. */
export interface ColorTargetState {
  /** An integer attachment ignores it. */
  readonly blend: {
    readonly color: DeviceBlendComponent
    readonly alpha: DeviceBlendComponent
    readonly constant: Vec4Tuple
  } | null
  /** The channels written: 1 red, 2 green, 4 blue, 8 alpha. */
  readonly colorMask: number
  /** Replaces the source alpha with 1. */
  readonly forceOpaque?: boolean
  /** Treats the bytes of a linear 8-bit attachment as sRGB, when reading and writing them. */
  readonly isSrgb?: boolean
}

export interface DeviceStencilFace extends StencilFace, Pick<StencilState, 'reference' | 'readMask' | 'writeMask'> {}

/** Without a depth or stencil attachment, that test always passes. */
export interface PipelineState
  extends Pick<RenderState, 'depthCompare' | 'depthWrite' | 'depthBias' | 'depthBiasSlopeScale'> {
  readonly cull: RenderState['cull'] | 'front-and-back'
  /** The winding of a front face with clip +y pointing up. */
  readonly frontFace: RenderState['frontFace']
  readonly stencil: { readonly front: DeviceStencilFace; readonly back: DeviceStencilFace } | null
  /** One for each color attachment. The last one applies to any further attachments. */
  readonly targets: readonly ColorTargetState[]
  /** The vertex that supplies flat varyings. */
  readonly provokingVertex: 'first' | 'last'
  /** In pixels, unless the program writes it. */
  readonly pointSize: number
  /** These three apply to multisampled framebuffers only. The mask has one bit for each sample. */
  readonly alphaToCoverage: boolean
  readonly sampleMask: number
  /** Whether a line is a rectangle one pixel wide, and not a parallelogram one pixel thick along its minor axis. */
  readonly strictLines: boolean
  readonly rasterizerDiscard: boolean
}

export interface Pipeline extends PipelineState {
  readonly program: DeviceProgram
}

/** OpenGL's initial state, but for `strictLines`. */
const DEFAULT_STATE: PipelineState = {
  cull: 'none',
  frontFace: 'ccw',
  depthCompare: 'always',
  depthWrite: false,
  depthBias: 0,
  depthBiasSlopeScale: 0,
  stencil: null,
  targets: [{ blend: null, colorMask: 15 }],
  provokingVertex: 'last',
  pointSize: 1,
  alphaToCoverage: false,
  sampleMask: 15,
  strictLines: false,
  rasterizerDiscard: false,
}

/** A full cache is emptied. Objects that it returned stay valid. */
const MAX_CACHED_STATES = 256

/** Returns one object for equal values, so that states can be compared by identity. */
export class StateCache<State> {
  private readonly states = new Map<string, State>()

  intern(key: string, state: State): State {
    if (this.states.size === MAX_CACHED_STATES && !this.states.has(key)) this.states.clear()
    return getOrCreate(this.states, key, () => Object.freeze(state))
  }
}

export function internPipeline(
  cache: StateCache<Pipeline>,
  program: DeviceProgram,
  overrides: Partial<PipelineState>,
): Pipeline {
  const state = { ...DEFAULT_STATE, ...overrides }
  return cache.intern(program.key + JSON.stringify(state), { ...state, program })
}
