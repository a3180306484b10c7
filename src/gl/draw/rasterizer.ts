// The state of the viewport transform and the rasterizer.

import type { Rect } from '../../base/values.ts'
import { EXTENSIONS } from '../constants/extensions.ts'
import * as GL from '../constants/index.ts'
import type { Context } from '../context.ts'
import { Dirty } from '../core/context-base.ts'
import { checkRange, throwInvalidOperation, throwInvalidValue } from '../core/error.ts'
import { boolean, float, int, uint } from '../core/idl.ts'
import { GL_LIMITS } from '../core/limits.ts'
import { defineMethod, type ParameterTable } from '../method.ts'
import { CLIP_DEPTH_MODES, CLIP_ORIGINS, FACES, PROVOKING_VERTICES, WINDINGS } from './enums.ts'
import { clampToUnit } from './state.ts'

const { CLIP_ORIGIN_EXT, CLIP_DEPTH_MODE_EXT } = EXTENSIONS.EXT_clip_control.constants
const { PROVOKING_VERTEX_WEBGL } = EXTENSIONS.WEBGL_provoking_vertex.constants

const PIPELINE = { dirty: Dirty.Pipeline }
const VIEWPORT = { dirty: Dirty.Viewport }

function createRect(x: number, y: number, width: number, height: number, maxSize = Infinity): Rect {
  checkRange('width', width, 0)
  checkRange('height', height, 0)
  return { x, y, width: Math.min(width, maxSize), height: Math.min(height, maxSize) }
}

function setViewport({ render }: Context, x: number, y: number, width: number, height: number): void {
  render.viewport = createRect(x, y, width, height, GL_LIMITS.viewportSize)
}

function setScissor({ render }: Context, x: number, y: number, width: number, height: number): void {
  render.scissor = createRect(x, y, width, height)
}

function setDepthRange({ render }: Context, near: number, far: number): void {
  if (near > far) throwInvalidOperation(`zNear is ${near}, which is greater than zFar, ${far}`)
  render.depthRange = [clampToUnit(near), clampToUnit(far)]
}

function setClipControl(context: Context, origin: GLenum, depthMode: GLenum): void {
  context.lookUpEnum(CLIP_ORIGINS, 'origin', origin)
  context.lookUpEnum(CLIP_DEPTH_MODES, 'depth', depthMode)
  context.render.clipOrigin = origin
  context.render.clipDepthMode = depthMode
}

function setCullFace(context: Context, face: GLenum): void {
  context.lookUpEnum(FACES, 'mode', face)
  context.render.cullFace = face
}

function setFrontFace(context: Context, winding: GLenum): void {
  context.lookUpEnum(WINDINGS, 'mode', winding)
  context.render.frontFace = winding
}

function setProvokingVertex(context: Context, convention: GLenum): void {
  context.lookUpEnum(PROVOKING_VERTICES, 'provokeMode', convention)
  context.render.provokingVertex = convention
}

/** Lines are one pixel wide at any width, as ALIASED_LINE_WIDTH_RANGE says. */
function setLineWidth({ render }: Context, width: number): void {
  if (!(width > 0)) throwInvalidValue(`width is ${width}, and must be greater than 0`)
  render.lineWidth = width
}

function setPolygonOffset({ render }: Context, factor: number, units: number): void {
  render.polygonOffsetFactor = factor
  render.polygonOffsetUnits = units
}

function setSampleCoverage({ render }: Context, value: number, isInverted: boolean): void {
  render.sampleCoverageValue = clampToUnit(value)
  render.sampleCoverageInvert = isInverted
}

export const RASTERIZER_METHODS = {
  viewport: defineMethod([int, int, int, int], setViewport, VIEWPORT),
  scissor: defineMethod([int, int, int, int], setScissor, VIEWPORT),
  depthRange: defineMethod([float, float], setDepthRange, VIEWPORT),
  cullFace: defineMethod([uint], setCullFace, PIPELINE),
  frontFace: defineMethod([uint], setFrontFace, PIPELINE),
  lineWidth: defineMethod([float], setLineWidth, { dirty: Dirty.None }),
  polygonOffset: defineMethod([float, float], setPolygonOffset, PIPELINE),
  sampleCoverage: defineMethod([float, boolean], setSampleCoverage, PIPELINE),
}

export const RASTERIZER_EXTENSIONS = {
  EXT_clip_control: { clipControlEXT: defineMethod([uint, uint], setClipControl, VIEWPORT) },
  WEBGL_provoking_vertex: { provokingVertexWEBGL: defineMethod([uint], setProvokingVertex, PIPELINE) },
}

const toInt32Array = ({ x, y, width, height }: Rect): Int32Array => Int32Array.of(x, y, width, height)

export const RASTERIZER_PARAMETERS: ParameterTable = {
  [GL.VIEWPORT]: { get: ({ render }) => toInt32Array(render.viewport) },
  [GL.SCISSOR_BOX]: { get: ({ render }) => toInt32Array(render.scissor) },
  [GL.DEPTH_RANGE]: { get: ({ render }) => Float32Array.from(render.depthRange) },
  [GL.CULL_FACE_MODE]: { get: ({ render }) => render.cullFace },
  [GL.FRONT_FACE]: { get: ({ render }) => render.frontFace },
  [GL.LINE_WIDTH]: { get: ({ render }) => render.lineWidth },
  [GL.POLYGON_OFFSET_FACTOR]: { get: ({ render }) => render.polygonOffsetFactor },
  [GL.POLYGON_OFFSET_UNITS]: { get: ({ render }) => render.polygonOffsetUnits },
  [GL.SAMPLE_COVERAGE_VALUE]: { get: ({ render }) => render.sampleCoverageValue },
  [GL.SAMPLE_COVERAGE_INVERT]: { get: ({ render }) => render.sampleCoverageInvert },
  [CLIP_ORIGIN_EXT]: { requires: ['EXT_clip_control'], get: ({ render }) => render.clipOrigin },
  [CLIP_DEPTH_MODE_EXT]: { requires: ['EXT_clip_control'], get: ({ render }) => render.clipDepthMode },
  [PROVOKING_VERTEX_WEBGL]: { requires: ['WEBGL_provoking_vertex'], get: ({ render }) => render.provokingVertex },
}
