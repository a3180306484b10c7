import { checkKeys } from '../../base/check.ts'
import { TexelithError } from '../../base/error.ts'
import { createRenderer } from '../../renderer/renderer.ts'
import { getOutputBuffer, planFrame } from '../../scene/plan-frame.ts'
import { captureRequest, planSample } from '../../scene/plan-sample.ts'
import type {
  Frame,
  Output,
  Pass,
  Renderer,
  RgbaImage,
  Sampleable,
  SampleOptions,
  Scene,
} from '../../scene/types/index.ts'
import { compareImages } from '../../testing/compare-images.ts'
import type { GlContextState } from '../context-state.ts'
import { prepareDraws } from '../draw-calls.ts'
import type { JobQueue } from '../job-queue.ts'
import { hasMixedMultisampleBlends } from '../per-draw-srgb.ts'
import type { Probe } from '../probe.ts'
import { openQueue } from '../renderer.ts'
import { runFrame } from '../run-frame.ts'
import { runSample } from '../run-sample.ts'
import { CAUSES, classifyDifferences } from './classify.ts'
import { countBlends } from './count-blends.ts'
import { type DrawFrame, drawCropped } from './draw-cropped.ts'
import { drawMagnified, getMagnifiedPixelLimit } from './draw-magnified.ts'
import { createUncheckedResult, evaluateComparison, type Judgement } from './evaluate.ts'
import { createHeatMap } from './heat-map.ts'
import { toCenterInterpolation } from './remove-centroid.ts'

/** Options of {@link crossCheck}. */
export interface CrossCheckOptions {
  /** The renderer to check. Default: a new one from `createRenderer`. */
  renderer?: Pick<Renderer, 'render' | 'sample'>
}

/** The arguments of `renderer.sample`, as one object. */
export interface SampleCall extends Omit<SampleOptions, 'into'> {
  texture: Sampleable
  coordinates: ArrayLike<number>
}

/** The cross-check of a scene. Fields derived from the WebGL2 image are null if the verdict is `unchecked`. */
export interface SceneCrossCheck extends Judgement {
  readonly texelith: RgbaImage
  readonly webgl2: RgbaImage | null
  /** Blue is `edge`, green `filtering`, yellow `anisotropy`, purple `rounding`, orange `precision`, red `unexplained`. */
  readonly heatMap: RgbaImage | null
  /** The peak signal-to-noise ratio between the two images, in decibels. */
  readonly psnr: number | null
  /** Whether WebGL2 ran GLSL from texelith's compiler for some effect, so that the check does not test that compiler. */
  readonly generatedGlsl: boolean
}

/** The cross-check of a `sample` call. */
export interface SampleCrossCheck extends Judgement {
  readonly texelith: Float32Array
  readonly webgl2: Float32Array | null
}

/**
 * Runs a job on texelith and on WebGL2, and classifies the differences by cause. It passes if OpenGL's
 * implementation-defined behavior explains them. Render targets start empty in WebGL2, so a scene must draw those that
 * it reads.
 *
 * @example
 * const { pass, message, heatMap } = await crossCheck(scene)
 * await crossCheck({ texture, coordinates, filter: 'bilinear', address: 'mirror-once' })
 */
export function crossCheck(scene: Scene, options?: CrossCheckOptions): Promise<SceneCrossCheck>
export function crossCheck(call: SampleCall, options?: CrossCheckOptions): Promise<SampleCrossCheck>
export async function crossCheck(job: Scene | SampleCall, options: CrossCheckOptions = {}) {
  checkKeys(options, ['renderer'], 'crossCheck')
  const queue = openQueue()
  let ownedRenderer: Renderer | undefined
  try {
    if (!options.renderer) ownedRenderer = await createRenderer()
    const renderer = options.renderer ?? (ownedRenderer as Renderer)
    const isSample = Object(job) === job && 'texture' in job
    return await (isSample ? checkSample(job, renderer, queue) : checkScene(job as Scene, renderer, queue))
  } finally {
    ownedRenderer?.dispose()
    queue.dispose()
  }
}

function toUncheckedResult(error: unknown, queue: JobQueue): Judgement {
  const isDriverError =
    error instanceof TexelithError && ['webgl2-unsupported', 'context-lost', 'out-of-memory'].includes(error.code)
  if (isDriverError) return createUncheckedResult(error.message, queue.driver)
  throw error
}

async function checkScene(scene: Scene, renderer: Pick<Renderer, 'render'>, queue: JobQueue): Promise<SceneCrossCheck> {
  const frame = planFrame(scene)
  const texelith = await renderer.render(scene)
  const output = frame.passes.at(-1)?.output as Output
  const draw = (job: Frame, probe?: Probe) =>
    queue.run((glState) => {
      for (const id of glState.targets.listDrawnIds()) glState.targets.free(id)
      return runFrame(glState, job, getOutputBuffer(output), probe)
    })
  const toComparable = ({ data }: Pick<RgbaImage, 'data'>) => (output.unpremultiply ? premultiplyAlpha(data) : data)
  try {
    const webgl2 = await draw(frame)
    const drawFrame: DrawFrame = async (job, probe) => (await draw(job, probe)).data
    const runProbe = async (probe: Probe, pixelIndices?: readonly number[]) =>
      toComparable({
        data: await (probe.magnify && pixelIndices
          ? drawMagnified(drawFrame, frame, probe, pixelIndices)
          : drawCropped(drawFrame, frame, probe, pixelIndices)),
      })
    const experiment = {
      actual: toComparable(texelith),
      reference: toComparable(webgl2),
      runProbe,
      hasEffects: frame.passes.some(({ draws }) => draws.some(({ shader }) => shader.type === 'effect')),
      multisampled: frame.passes.some(({ samples }) => samples > 1),
      magnifiedPixelLimit: getMagnifiedPixelLimit(frame.passes.at(-1) as Pass),
      hasEarlierPasses: frame.passes.length > 1,
      countBlends: () => countBlends(frame, drawFrame),
    }
    const classification = await classifyDifferences(experiment)
    const evaluate = () => evaluateComparison(experiment, classification, queue.driver, texelith.width)
    if (!evaluate().pass) await classifyCentroidDifferences(classification.causes, scene, renderer, queue)
    const judgement = evaluate()
    if (!judgement.pass && frame.passes.some(hasMixedMultisampleBlends)) {
      throw new TexelithError(
        'webgl2-unsupported',
        `${judgement.counts.unexplained} pixels differ. ${MIXED_BLENDS_NOTE}`,
      )
    }
    const { psnr } = compareImages(texelith, webgl2)
    const generatedGlsl = experiment.hasEffects && (await queue.run((glState) => runsGeneratedGlsl(glState, frame)))
    const message = judgement.message + (generatedGlsl ? GENERATED_NOTE : '')
    return {
      ...judgement,
      message,
      generatedGlsl,
      texelith,
      webgl2,
      heatMap: createHeatMap(texelith, webgl2, judgement.causes),
      psnr,
    }
  } catch (error) {
    return {
      ...toUncheckedResult(error, queue),
      texelith,
      webgl2: null,
      heatMap: null,
      psnr: null,
      generatedGlsl: false,
    }
  }
}

/** OpenGL allows any centroid in the covered area, so a pixel that is explained at the center is an edge difference. */
async function classifyCentroidDifferences(
  causes: Uint8Array,
  scene: Scene,
  renderer: Pick<Renderer, 'render'>,
  queue: JobQueue,
): Promise<void> {
  const centerScene = toCenterInterpolation(scene)
  if (!centerScene) return
  const [edge, unexplained] = [CAUSES.indexOf('edge'), CAUSES.indexOf('unexplained')]
  for (const [pixel, cause] of (await checkScene(centerScene, renderer, queue)).causes.entries())
    if (causes[pixel] === unexplained && cause !== unexplained) causes[pixel] = edge
}

const MIXED_BLENDS_NOTE =
  'With 4 samples, WebGL2 cannot blend draws that have an sRGB texture in linear light and other draws on stored ' +
  "values in one pass. Set the scene's `format`, or `samples: 1`."

const GENERATED_NOTE = " WebGL2 ran GLSL from texelith's compiler, and not the shader's own text."

async function runsGeneratedGlsl(glState: GlContextState, { passes }: Frame): Promise<boolean> {
  for (const pass of passes) {
    if ((await prepareDraws(glState, pass)).some(({ program }) => program.isGenerated)) return true
  }
  return false
}

/** Division by a small alpha amplifies rounding errors, so straight-alpha images are compared premultiplied. */
function premultiplyAlpha(data: Uint8Array): Uint8Array {
  return data.map((value, index) => ((index & 3) === 3 ? value : Math.round((value * data[index | 3]) / 255)))
}

async function checkSample(
  call: SampleCall,
  renderer: Pick<Renderer, 'sample'>,
  queue: JobQueue,
): Promise<SampleCrossCheck> {
  const { texture, coordinates, ...options } = call
  const request = captureRequest(planSample(texture, coordinates, options))
  const texelith = await renderer.sample(texture, coordinates, options)
  const runProbe = (probe?: Probe) =>
    queue.run((glState) => runSample(glState, { ...request, into: new Float32Array(4 * request.count) }, probe))
  try {
    const experiment = { actual: texelith, reference: await runProbe(), runProbe }
    return {
      ...evaluateComparison(experiment, await classifyDifferences(experiment), queue.driver),
      texelith,
      webgl2: experiment.reference,
    }
  } catch (error) {
    return { ...toUncheckedResult(error, queue), texelith, webgl2: null }
  }
}
