// `enable`, `disable`, `isEnabled` and `hint`.

import { EXTENSIONS } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty, type Gated } from '../core/context-base.ts'
import { uint } from '../core/idl.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { defineMethod, type Method, type ParameterTable } from '../method.ts'

const { CLIP_DISTANCE0_WEBGL } = EXTENSIONS.WEBGL_clip_cull_distance.constants

/** `dirty` has the bits that a change sets. */
const CAPABILITIES: Readonly<Record<GLenum, Gated & { readonly dirty: number }>> = {
  [GL.BLEND]: { dirty: Dirty.Pipeline },
  [GL.CULL_FACE]: { dirty: Dirty.Pipeline },
  [GL.DEPTH_TEST]: { dirty: Dirty.Pipeline },
  [GL.DITHER]: { dirty: Dirty.None },
  [GL.POLYGON_OFFSET_FILL]: { dirty: Dirty.Pipeline },
  [GL.SAMPLE_ALPHA_TO_COVERAGE]: { dirty: Dirty.Pipeline },
  [GL.SAMPLE_COVERAGE]: { dirty: Dirty.Pipeline },
  [GL.SCISSOR_TEST]: { dirty: Dirty.Viewport },
  [GL.STENCIL_TEST]: { dirty: Dirty.Pipeline },
  [GL.RASTERIZER_DISCARD]: { dirty: Dirty.Pipeline, requires: ['webgl2'] },
  ...Object.fromEntries(
    Array.from({ length: GL_LIMITS.clipDistances }, (_, index) => [
      CLIP_DISTANCE0_WEBGL + index,
      { dirty: Dirty.Pipeline, requires: ['WEBGL_clip_cull_distance'] },
    ]),
  ),
}

const HINT_TARGETS: Readonly<Record<GLenum, Gated>> = {
  [GL.GENERATE_MIPMAP_HINT]: {},
  [GL.FRAGMENT_SHADER_DERIVATIVE_HINT]: { requires: ['webgl2', 'OES_standard_derivatives'] },
}

const HINT_MODES: Readonly<Record<GLenum, Gated>> = { [GL.DONT_CARE]: {}, [GL.FASTEST]: {}, [GL.NICEST]: {} }

function isEnabled(context: Context, capability: GLenum): boolean {
  const { drawBuffers, capabilities } = context.render
  context.lookUpEnum(CAPABILITIES, 'cap', capability)
  return capability === GL.BLEND ? drawBuffers[0].isBlendEnabled : capabilities.has(capability)
}

function defineToggle(enables: boolean): Method {
  const setCapability = (context: Context, capability: GLenum): void => {
    const { drawBuffers, capabilities } = context.render
    context.dirty |= context.lookUpEnum(CAPABILITIES, 'cap', capability).dirty
    if (capability === GL.BLEND) for (const buffer of drawBuffers) buffer.isBlendEnabled = enables
    else if (enables) capabilities.add(capability)
    else capabilities.delete(capability)
  }
  return defineMethod([uint], setCapability, { dirty: Dirty.None })
}

/** A hint is stored, and changes no result. */
function setHint(context: Context, target: GLenum, mode: GLenum): void {
  context.lookUpEnum(HINT_TARGETS, 'target', target)
  context.lookUpEnum(HINT_MODES, 'mode', mode)
  context.render.hints.set(target, mode)
}

export const CAPABILITY_METHODS = {
  enable: defineToggle(true),
  disable: defineToggle(false),
  isEnabled: defineMethod([uint], isEnabled, { dirty: Dirty.None, errorResult: false }),
  hint: defineMethod([uint, uint], setHint, { dirty: Dirty.None }),
}

function defineParameters(
  table: Readonly<Record<GLenum, Gated>>,
  getValue: (context: Context, pname: GLenum) => unknown,
): ParameterTable {
  return Object.fromEntries(
    Object.entries(table).map(([pname, { requires }]) => [
      pname,
      { requires, get: (context: Context) => getValue(context, Number(pname)) },
    ]),
  )
}

export const CAPABILITY_PARAMETERS: ParameterTable = {
  ...defineParameters(CAPABILITIES, isEnabled),
  ...defineParameters(HINT_TARGETS, ({ render }, target) => render.hints.get(target) ?? GL.DONT_CARE),
}
