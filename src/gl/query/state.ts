import type { OcclusionQuery } from '../../device/draw/draw-state.ts'
import { GlObject } from '../core/object.ts'

export class GlQuery extends GlObject {
  static readonly interfaceName = 'WebGLQuery'
  /** Decided by the first `beginQuery`. */
  target: GLenum = 0
  /** The device's counter, until its value is read. */
  counter: OcclusionQuery | undefined
  result = 0
  /** The event-loop tick in which the query ended. */
  endTick = Infinity
}

export class GlSync extends GlObject {
  static readonly interfaceName = 'WebGLSync'
  override hasBeenBound = true
  /** The event-loop tick in which the fence was inserted. */
  endTick = Infinity
}

/** The active queries. Both occlusion targets share one. */
export class QueryState {
  samples: GlQuery | null = null
  primitives: GlQuery | null = null

  /** What draws must count their samples in. */
  get occlusion(): OcclusionQuery | undefined {
    return this.samples?.counter
  }
}
