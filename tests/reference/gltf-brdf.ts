// glTF's BRDF in f64, as appendix B and the KHR_materials extensions write it. The normal is +z and the tangent +x.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
const mix = (a, b, t) => a * (1 - t) + b * t
const schlick = (f0, cosine) => f0 + (1 - f0) * (1 - Math.abs(cosine)) ** 5
const toReflectance = (ior, outsideIor = 1) => ((ior - outsideIor) / (ior + outsideIor)) ** 2
export const normalize = (v) => v.map((component) => component / Math.hypot(...v))
const getHalfVector = (a, b) => normalize(a.map((component, axis) => component + b[axis]))

/** `specular_brdf`, with the alphas along the direction at `rotation` from the tangent, and across it. */
export function evaluateSpecular(V, L, alphaT, alphaB = alphaT, rotation = 0) {
  const [T, B] = [rotation, rotation + Math.PI / 2].map((angle) => [Math.cos(angle), Math.sin(angle), 0])
  const H = getHalfVector(V, L)
  const D = 1 / (Math.PI * alphaT * alphaB * ((dot(H, T) / alphaT) ** 2 + (dot(H, B) / alphaB) ** 2 + H[2] ** 2) ** 2)
  const getLambda = (w) => (Math.sqrt(1 + ((alphaT * dot(w, T)) ** 2 + (alphaB * dot(w, B)) ** 2) / w[2] ** 2) - 1) / 2
  return D / (1 + getLambda(V) + getLambda(L)) / (4 * V[2] * L[2])
}

export function evaluateSheen(V, L, roughness) {
  const alpha = roughness ** 2
  const interpolate = (rough, smooth) => mix(rough, smooth, (1 - alpha) ** 2)
  const l = (x) =>
    interpolate(21.5473, 25.3245) / (1 + interpolate(3.82987, 3.32435) * x ** interpolate(0.19823, 0.16801)) +
    interpolate(-1.9776, -1.27393) * x +
    interpolate(-4.32054, -4.85967)
  const getLambda = (cosine) => Math.exp(cosine < 0.5 ? l(cosine) : 2 * l(0.5) - l(1 - cosine))
  const D = ((2 + 1 / alpha) * (1 - getHalfVector(V, L)[2] ** 2) ** (0.5 / alpha)) / (2 * Math.PI)
  return D / ((1 + getLambda(V[2]) + getLambda(L[2])) * 4 * V[2] * L[2])
}

/** The integral of `evaluate(L)` times the cosine over the hemisphere, by the midpoint rule. */
export function integrateHemisphere(evaluate, stepCount = 96) {
  let sum = 0
  for (let ring = 0; ring < stepCount; ring++) {
    const polar = ((ring + 0.5) * Math.PI) / 2 / stepCount
    for (let step = 0; step < stepCount; step++) {
      const azimuth = ((step + 0.5) * 2 * Math.PI) / stepCount
      const L = [Math.sin(polar) * Math.cos(azimuth), Math.sin(polar) * Math.sin(azimuth), Math.cos(polar)]
      sum += evaluate(L) * L[2] * Math.sin(polar)
    }
  }
  return sum * (Math.PI / stepCount) ** 2
}

const XYZ_TO_RGB = [
  [3.2404542, -1.5371385, -0.4985314],
  [-0.969266, 1.8760108, 0.041556],
  [0.0556434, -0.2040259, 1.0572252],
]

function evaluateSensitivity(opticalPath, shifts) {
  const phase = 2 * Math.PI * opticalPath * 1e-9
  const gaussian = (value, position, variance, shift) =>
    value * Math.sqrt(2 * Math.PI * variance) * Math.cos(position * phase + shift) * Math.exp(-variance * phase ** 2)
  const xyz = [
    gaussian(5.4856e-13, 1.681e6, 4.3278e9, shifts[0]) + gaussian(9.747e-14, 2.2399e6, 4.5282e9, shifts[0]),
    gaussian(4.4201e-13, 1.7953e6, 9.3046e9, shifts[1]),
    gaussian(5.2481e-13, 2.2084e6, 6.6121e9, shifts[2]),
  ]
  return XYZ_TO_RGB.map((row) => dot(row, xyz) / 1.0685e-7)
}

function evaluateIridescentFresnel(filmIor, thickness, baseF0, cosine) {
  const filmCosine = Math.sqrt(1 - (1 - cosine ** 2) / filmIor ** 2)
  const r12 = schlick(toReflectance(filmIor), cosine)
  const baseIors = baseF0.map((f0) => (1 + Math.sqrt(f0)) / (1 - Math.sqrt(f0)))
  const phases = baseIors.map((ior) => Math.PI + (ior < filmIor ? Math.PI : 0))
  const sensitivities = [1, 2].map((order) =>
    evaluateSensitivity(
      order * 2 * filmIor * thickness * filmCosine,
      phases.map((phase) => order * phase),
    ),
  )
  return baseIors.map((ior, channel) => {
    const r23 = schlick(toReflectance(ior, filmIor), filmCosine)
    const r123 = Math.min(Math.max(r12 * r23, 1e-5), 0.9999)
    const rs = ((1 - r12) ** 2 * r23) / (1 - r123)
    const terms = sensitivities.map(
      (rgb, index) => (rs - (1 - r12)) * Math.sqrt(r123) ** (index + 1) * 2 * rgb[channel],
    )
    return Math.max(r12 + rs + terms[0] + terms[1], 0)
  })
}

/** The BRDF, or below the surface the BTDF of a thin wall of IOR 1.5, for options of `pbr` without maps. */
export function evaluateMaterial(options, V, L) {
  const { color, metallic = 0, roughness, ior = 1.5, specular = 1, specularColor = [1, 1, 1] } = options
  const { transmission = 0, anisotropy = 0, iridescence = 0, clearcoat = 0, sheenColor } = options
  const alpha = roughness ** 2
  const isTransmitted = L[2] < 0
  const mirroredL = L.with(2, Math.abs(L[2]))
  const VdotH = dot(V, getHalfVector(V, mirroredL))
  const microfacet = evaluateSpecular(V, mirroredL, mix(alpha, 1, anisotropy ** 2), alpha, options.anisotropyRotation)

  const getFresnel = (f0, weight) => {
    const scaledF0 = f0.map((value) => weight * value)
    const film =
      iridescence && evaluateIridescentFresnel(options.iridescenceIor, options.iridescenceThickness, scaledF0, V[2])
    return f0.map((value, channel) => mix(weight * schlick(value, VdotH), film ? film[channel] : 0, iridescence))
  }
  const dielectricF0 = specularColor.map((tint) => Math.min(toReflectance(ior) * tint, 1))
  const [dielectricFresnel, metalFresnel] = [getFresnel(dielectricF0, specular), getFresnel(color, 1)]
  const baseWeight = 1 - Math.max(...dielectricFresnel)
  if (isTransmitted) return color.map((tint) => (1 - metallic) * baseWeight * transmission * tint * microfacet)

  let result = color.map((tint, channel) => {
    const dielectric = (baseWeight * (1 - transmission) * tint) / Math.PI + dielectricFresnel[channel] * microfacet
    return mix(dielectric, metalFresnel[channel] * microfacet, metallic)
  })
  if (sheenColor) {
    const albedos = [V, L].map((w) =>
      integrateHemisphere((other) => evaluateSheen(w, other, options.sheenRoughness), 32),
    )
    const scaling = 1 - Math.max(...sheenColor) * Math.max(...albedos)
    const sheen = evaluateSheen(V, L, options.sheenRoughness)
    result = result.map((base, channel) => sheenColor[channel] * sheen + base * scaling)
  }
  if (!clearcoat) return result
  const coat = evaluateSpecular(V, L, options.clearcoatRoughness ** 2)
  return result.map((base) => mix(base, coat, clearcoat * schlick(0.04, V[2])))
}

/** Khronos PBR Neutral. */
export function applyNeutralToneMapping(color) {
  const [f90, ks, kd] = [0.04, 0.76, 0.15]
  const x = Math.min(...color)
  const f = x <= 2 * f90 ? x - x ** 2 / (4 * f90) : f90
  const p = Math.max(...color) - f
  if (p <= ks) return color.map((channel) => channel - f)
  const pn = 1 - (1 - ks) ** 2 / (p + 1 - 2 * ks)
  const g = 1 / (kd * (p - pn) + 1)
  return color.map((channel) => ((channel - f) * pn * g) / p + pn * (1 - g))
}
