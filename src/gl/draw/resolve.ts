// Derives the device's draw state from GL's. Only the parts that `context.dirty` names are derived again.

import { intersect, type Rect } from '../../base/values.ts'
import type { DrawState, Viewport } from '../../device/draw/draw-state.ts'
import { EXTENSIONS } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { resolveDrawTarget } from '../framebuffer/resolve.ts'
import type { Executable } from '../program/executable.ts'
import { resolveUniformBuffers } from '../program/resolve.ts'
import { resolveTextures } from '../texture/resolve.ts'
import { resolveAttributes } from '../vertex/resolve.ts'
import { CLIP_DEPTH_MODES, CLIP_ORIGINS } from './enums.ts'
import { resolvePipeline } from './resolve-pipeline.ts'
import type { RenderState, ResolvedDraw } from './state.ts'

const { CLIP_DISTANCE0_WEBGL } = EXTENSIONS.WEBGL_clip_cull_distance.constants

function resolveViewport({ viewport, depthRange, clipOrigin, clipDepthMode }: RenderState): Viewport {
  return {
    x: viewport.x,
    y: viewport.y,
    width: viewport.width,
    height: viewport.height,
    minDepth: depthRange[0],
    maxDepth: depthRange[1],
    nearZ: CLIP_DEPTH_MODES[clipDepthMode].value,
    flipsY: CLIP_ORIGINS[clipOrigin].value,
  }
}

/** The device clips to a guard band, so the scissor also limits primitives to the viewport. */
const resolveScissor = ({ capabilities, viewport, scissor }: RenderState): Rect =>
  capabilities.has(GL.SCISSOR_TEST) ? intersect(viewport, scissor) : viewport

function writeClipDistanceMask({ capabilities }: RenderState, { linked, uniformWords }: Executable): void {
  if (linked.clipDistanceMaskOffset < 0) return
  let mask = 0
  for (let index = 0; index < GL_LIMITS.clipDistances; index++)
    if (capabilities.has(CLIP_DISTANCE0_WEBGL + index)) mask |= 1 << index
  uniformWords[linked.clipDistanceMaskOffset] = mask
}

/** Raises the draw-time errors of the state. After an error, `context.dirty` is unchanged. */
export function resolveDraw(context: Context, executable: Executable): ResolvedDraw {
  const { render } = context
  if (render.lastDraw && context.dirty === Dirty.None) return render.lastDraw
  // The framebuffer affects the pipeline's output checks and the textures' feedback loop check, so nothing outlasts it.
  const previous = context.dirty & Dirty.Framebuffer ? null : render.lastDraw
  const getUnchanged = (part: number): DrawState | undefined => (context.dirty & part ? undefined : previous?.state)
  const target = previous?.target ?? resolveDrawTarget(context)
  const state: DrawState = {
    framebuffer: target.framebuffer,
    pipeline: getUnchanged(Dirty.Pipeline)?.pipeline ?? resolvePipeline(context, executable, target),
    viewport: getUnchanged(Dirty.Viewport)?.viewport ?? resolveViewport(render),
    scissor: getUnchanged(Dirty.Viewport)?.scissor ?? resolveScissor(render),
    attributes: getUnchanged(Dirty.Attributes)?.attributes ?? resolveAttributes(context, executable),
    textures: getUnchanged(Dirty.Textures)?.textures ?? resolveTextures(context, executable, target),
    uniformBuffers: getUnchanged(Dirty.UniformBuffers)?.uniformBuffers ?? resolveUniformBuffers(context, executable),
    occlusionQuery: context.queries.occlusion,
  }
  writeClipDistanceMask(render, executable)
  context.dirty = Dirty.None
  render.lastDraw = { executable, target, state }
  return render.lastDraw
}
