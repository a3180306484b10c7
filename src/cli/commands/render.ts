import type { Command } from 'commander'
import { encodePng } from '../../io/texture/png/encode-png.ts'
import { createRenderer } from '../../renderer/renderer.ts'
import { createProgressBar } from '../progress.ts'
import { addSceneOptions, type SceneOptions } from '../scene-options.ts'
import { loadScene } from '../scenes/load-scene.ts'
import { MAX_FRAMES, planFrames, type SequenceOptions } from '../sequence.ts'
import { addTimeoutOption, createTimeoutSignal, type TimeoutOptions } from '../timeout.ts'
import { createIntegerParser, parsePositive } from '../values.ts'
import { checkOutputPaths, writeOutput } from '../write-output.ts'

type RenderOptions = SceneOptions & SequenceOptions & TimeoutOptions & { threads?: number }

const EXAMPLES = `
Examples:
  texelith render chair.glb -o chair.png
  texelith render cow.obj --texture cow.png --angle 140,15 --background white -o out.png
  texelith render chair.glb --turntable 90 --size 512 -o frames/chair.png`

/** `texelith render FILE -o OUT.png`: draws a file as one image or as a sequence. */
export function addRenderCommand(program: Command): void {
  const command = program
    .command('render')
    .description('draw a model, a texture or a shader as a PNG, or as a sequence of them')
    .argument('<file>', 'a glTF, GLB or OBJ model, a texture, or a shader')
    .requiredOption('-o, --output <file>', 'the PNG to write; a sequence numbers it, at %04d if the name has that')
  addTimeoutOption(addSceneOptions(command))
    .option(
      '--turntable <frames>',
      'rotate the model by 360 degrees in this many frames',
      createIntegerParser(1, MAX_FRAMES),
    )
    .option('--duration <seconds>', 'write the frames of this span, starting at --time', parsePositive)
    .option('--fps <rate>', 'frames for each second of a sequence', parsePositive, 30)
    .option(
      '--threads <count>',
      'threads to draw with, which never changes a pixel (default: all)',
      createIntegerParser(1),
    )
    .addHelpText('after', EXAMPLES)
    .action(runRender)
}

async function runRender(path: string, options: RenderOptions): Promise<void> {
  const signal = createTimeoutSignal(options)
  const frames = planFrames(options)
  const createScene = await loadScene(path, options, frames.length === 1)
  await checkOutputPaths(
    frames.map((frame) => frame.path),
    signal,
  )
  const renderer = await createRenderer({ threads: options.threads })
  try {
    const advanceProgress = frames.length > 1 ? createProgressBar(frames.length) : undefined
    for (const frame of frames) {
      await writeOutput(frame.path, encodePng(await renderer.render(createScene(frame), { signal })))
      advanceProgress?.()
    }
  } finally {
    renderer.dispose()
  }
}
