// Occlusion queries, and queries of the primitives that transform feedback writes.

import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import type { Gated } from '../core/context-base.ts'
import { formatEnum, throwInvalidEnum, throwInvalidOperation } from '../core/error.ts'
import { hasTickEnded, scheduleTickEnd } from './event-loop.ts'
import type { GlQuery } from './state.ts'

const TARGETS: Record<GLenum, Gated & { readonly key: 'samples' | 'primitives' }> = {
  [GL.ANY_SAMPLES_PASSED]: { key: 'samples' },
  [GL.ANY_SAMPLES_PASSED_CONSERVATIVE]: { key: 'samples' },
  [GL.TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN]: { key: 'primitives' },
}

function getActiveQuery(context: Context, target: GLenum): GlQuery | null {
  const query = context.queries[context.lookUpEnum(TARGETS, 'target', target).key]
  return query?.target === target ? query : null
}

const isQueryActive = ({ queries }: Context, query: GlQuery): boolean =>
  queries.samples === query || queries.primitives === query

function destroyCounter(query: GlQuery): void {
  query.resources.destroy(query.counter?.buffer)
  query.counter = undefined
}

export function beginQuery(context: Context, target: GLenum, query: GlQuery): void {
  context.checkObject(query)
  if (query.hasBeenBound && query.target !== target)
    throwInvalidOperation(`target is ${formatEnum(target)}, and the query's target is ${formatEnum(query.target)}`)
  const { key } = context.lookUpEnum(TARGETS, 'target', target)
  if (context.queries[key]) throwInvalidOperation(`a query is already active for target ${formatEnum(target)}`)
  if (key === 'samples') {
    destroyCounter(query)
    query.counter = context.device.createOcclusionQuery()
    query.resources.add(query.counter.buffer)
  }
  query.hasBeenBound = true
  query.target = target
  query.result = 0
  context.queries[key] = query
}

export function endQuery(context: Context, target: GLenum): void {
  const query =
    getActiveQuery(context, target) ?? throwInvalidOperation(`no query is active for target ${formatEnum(target)}`)
  query.endTick = scheduleTickEnd()
  context.queries[TARGETS[target].key] = null
}

export function endQueryIfActive(context: Context, query: GlQuery): void {
  if (isQueryActive(context, query)) endQuery(context, query.target)
}

export function getQuery(context: Context, target: GLenum, pname: GLenum): object | null {
  if (pname !== GL.CURRENT_QUERY) throwInvalidEnum('pname', pname)
  return getActiveQuery(context, target)?.handle ?? null
}

/** QUERY_RESULT is 0 until it is available. */
export function getQueryParameter(context: Context, query: GlQuery, pname: GLenum): number | boolean {
  context.checkObject(query)
  if (!query.hasBeenBound) throwInvalidOperation('the query has never been active')
  if (isQueryActive(context, query)) throwInvalidOperation('the query is active')
  const isAvailable = hasTickEnded(query.endTick)
  if (pname === GL.QUERY_RESULT_AVAILABLE) return isAvailable
  if (pname !== GL.QUERY_RESULT) throwInvalidEnum('pname', pname)
  if (!isAvailable) return 0
  if (query.counter) {
    query.result = Math.min(1, context.device.readOcclusionQuery(query.counter))
    destroyCounter(query)
  }
  return query.result
}
