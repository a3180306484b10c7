// Renders a frame, and reports each fragment batch of its output pass.
import { type DrawObserver, observeDraws } from '../../device/debug/observe.ts'
import type { Task } from '../../device/task.ts'
import type { DrawCall, Frame, Pass } from '../../scene/types/frame.ts'
import type { RendererContext } from '../context.ts'
import { type OutputArrays, renderPass } from '../render-pass.ts'
import { getTextureNames } from './reflection.ts'

export type FrameObserver = DrawObserver<DrawCall>

function observePass(context: RendererContext, pass: Pass, outputArrays: OutputArrays, observer: FrameObserver): Task {
  const callsByState = new Map<object, DrawCall>()
  const describeState = (state: object) => {
    const call = callsByState.get(state) as DrawCall
    return { call, textures: getTextureNames(call).map((name) => ({ name })) }
  }
  // Draw calls with identical state objects would share a pipeline. Copying `scissor` gives each a unique pipeline
  // address.
  const draws = pass.draws.map((call) => ({ ...call, scissor: { ...call.scissor } }))
  return observeDraws(context.device.context, describeState, observer, () =>
    renderPass(context, { ...pass, draws }, outputArrays, (call, state) => callsByState.set(state, call)),
  )
}

/** Renders `passes`, and reports only the output pass to `observer`. */
export function* observeFrame(
  context: RendererContext,
  { passes }: Frame,
  outputArrays: OutputArrays,
  observer: FrameObserver,
): Task {
  for (const pass of passes)
    yield* pass.output ? observePass(context, pass, outputArrays, observer) : renderPass(context, pass)
}
