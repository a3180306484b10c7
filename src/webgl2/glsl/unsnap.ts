// A driver interpolates between vertices that it has snapped to its subpixel grid. On a triangle that extends behind
// the camera, that shifts a texture by far more than one grid step. A shader can correct this: the clip position,
// interpolated as a varying, gives the location at which the driver evaluated the varyings.
import type { GlslStages } from '../../base/program.ts'
import { MAGNIFICATION } from '../magnify.ts'
import { emitIf, formatFloat } from './text.ts'

/** Matches declarations of smooth varyings. The groups are the prefix, the type and the name. */
const createVaryingPattern = (qualifier: string) =>
  new RegExp(`((?:^|[;}]|#.*\\n)\\s*)${qualifier}\\s+(?:highp\\s+)?(float|vec[234])\\s+(\\w+)\\s*(?=;)`, 'g')

/** Renames a stage's `main`, and replaces the varyings in `names` with global variables of the same names. */
function detachVaryings(text: string, qualifier: string, names: readonly string[]): string {
  return text
    .replace(createVaryingPattern(qualifier), (match, prefix, type, name) =>
      names.includes(name) ? `${prefix}${qualifier} ${type} tx_snapped${names.indexOf(name)}; ${type} ${name}` : match,
    )
    .replace(/\bmain\b/, 'tx_originalMain')
}

/** Makes a fragment stage read `tx_originalCoord`, which is declared after its leading directives, for `gl_FragCoord`. */
function redirectFragCoord(text: string): string {
  return text
    .replace(/\bgl_FragCoord\b/g, 'tx_originalCoord')
    .replace(/^(?:\s*#\s*(?:version|extension).*\n)*/, '$&highp vec4 tx_originalCoord;\n')
}

/** The shader's own `gl_FragDepth` write runs later and takes precedence. */
const MOVE_DEPTH =
  'gl_FragDepth = gl_FragCoord.z + dot(vec2(dFdx(gl_FragCoord.z), dFdy(gl_FragCoord.z)), tx_depthOffset.xy);'

/** `tx_cell` contains the center of the original pixel, then that of its fragment in the cell. */
const MAGNIFY_VERTEX = `vec2 tx_offset = (gl_Position.xy + gl_Position.w) * 0.5 * tx_drawViewport.zw;
  tx_offset += (tx_drawViewport.xy - tx_cell.xy) * gl_Position.w;
  if (gl_Position.w > 0.0) tx_offset = round(tx_offset / gl_Position.w * 256.0) / 256.0 * gl_Position.w;
  gl_Position.xy = (tx_offset * ${formatFloat(MAGNIFICATION)} + 0.5 * gl_Position.w) * 2.0 / tx_viewport.zw;`

/** Every quad of a cell evaluates the four pixels of the original quad, so derivatives keep their values. */
const MAGNIFY_FRAGMENT = `vec2 tx_neighbor = mod(floor(gl_FragCoord.xy), 2.0) - mod(floor(tx_cell.xy), 2.0);
  tx_target = tx_cell.zw + ${formatFloat(MAGNIFICATION)} * tx_neighbor;
  tx_originalCoord = vec4(tx_cell.xy + tx_neighbor, gl_FragCoord.zw);`

/** A centroid varying has no usable derivatives at an edge, so the correction starts from the pixel's center. */
export const removeCentroid = (text: string) => text.replace(/\bcentroid\b/g, '')

/** Corrects varyings to their values without vertex snapping, unless `tx_viewport` is zero. */
export function addUnsnapping(stages: GlslStages, variant: 'default' | 'movedDepth' | 'magnified'): GlslStages {
  const [vertex, fragment] = [stages.vertex, stages.fragment].map(removeCentroid)
  const isMagnified = variant === 'magnified'
  const body = isMagnified ? redirectFragCoord(fragment) : fragment
  const listVaryings = (text: string, qualifier: string) =>
    [...text.matchAll(createVaryingPattern(qualifier))].map((match) => match[3])
  const outputs = listVaryings(vertex, 'out')
  const names = listVaryings(fragment, 'in').filter((name) => outputs.includes(name))
  // A varying over w is linear across the screen, so one step along its derivatives is exact.
  const corrections = names.map((name, index) => {
    const linear = `(tx_snapped${index} * tx_q)`
    const corrected = `(${linear} + dFdx${linear} * tx_step.x + dFdy${linear} * tx_step.y) * tx_w`
    return `${name} = ${corrected};\n  if (!tx_isEnabled) ${name} = tx_snapped${index};`
  })
  return {
    vertex: `${detachVaryings(vertex, 'out', names)}
out vec3 tx_clip;
${emitIf(isMagnified, 'uniform highp vec4 tx_viewport, tx_drawViewport, tx_cell;')}
void main() {
  tx_originalMain();
  ${emitIf(isMagnified, MAGNIFY_VERTEX)}
  tx_clip = gl_Position.xyw;
  ${names.map((name, index) => `tx_snapped${index} = ${name};`).join('\n  ')}
}`,
    fragment: `${detachVaryings(body, 'in', names)}
in vec3 tx_clip;
uniform highp vec4 tx_viewport, tx_depthOffset, tx_cell;
void main() {
  vec2 tx_target = gl_FragCoord.xy;
  ${emitIf(isMagnified, MAGNIFY_FRAGMENT)}
  float tx_q = 1.0 / tx_clip.z;
  vec2 tx_windowPosition = tx_viewport.xy + (tx_clip.xy * tx_q * 0.5 + 0.5) * tx_viewport.zw;
  mat2 tx_jacobian = mat2(dFdx(tx_windowPosition), dFdy(tx_windowPosition));
  bool tx_isEnabled = determinant(tx_jacobian) > 0.01;
  vec2 tx_step = inverse(tx_jacobian) * (tx_target - tx_windowPosition);
  float tx_w = 1.0 / (tx_q + dot(vec2(dFdx(tx_q), dFdy(tx_q)), tx_step));
  ${corrections.join('\n  ')}
  ${emitIf(variant === 'movedDepth', MOVE_DEPTH)}
  tx_originalMain();
}`,
  }
}
