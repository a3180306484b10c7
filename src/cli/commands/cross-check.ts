import { join } from 'node:path'
import type { Command } from 'commander'
import { TexelithError } from '../../base/error.ts'
import { encodePng } from '../../io/texture/png/encode-png.ts'
import { crossCheckInChromium } from '../cross-check-in-chromium.ts'
import type { GlDriver } from '../launch-chromium.ts'
import { createDriverOption } from '../run-in-chromium.ts'
import { addSceneOptions, type SceneOptions } from '../scene-options.ts'
import { loadScene } from '../scenes/load-scene.ts'
import { addTimeoutOption, createTimeoutSignal, type TimeoutOptions } from '../timeout.ts'
import { checkOutputPaths, writeOutput } from '../write-output.ts'

type CrossCheckOptions = SceneOptions & TimeoutOptions & { gl: GlDriver; output?: string }

/** `texelith cross-check FILE`: draws a file with texelith and with WebGL2, and explains the differences. */
export function addCrossCheckCommand(program: Command): void {
  const command = program
    .command('cross-check')
    .description('draw a file with texelith and with WebGL2 in a local Chromium; exit with 1 unless they agree')
    .argument('<file>', 'a glTF, GLB or OBJ model, a texture, or a shader')
    .option('-o, --output <directory>', 'write texelith.png, webgl2.png and heat-map.png there')
    .addOption(createDriverOption('what draws WebGL2'))
  addTimeoutOption(addSceneOptions(command)).action(runCrossCheck)
}

async function runCrossCheck(path: string, options: CrossCheckOptions): Promise<void> {
  const signal = createTimeoutSignal(options)
  const createScene = await loadScene(path, options)
  const { output } = options
  if (output) await checkOutputPaths(['texelith', 'webgl2', 'heat-map'].map((name) => join(output, `${name}.png`)))
  const result = await crossCheckInChromium(createScene({ time: options.time ?? 0 }), { gl: options.gl, signal })
  const images = { texelith: result.texelith, webgl2: result.webgl2, 'heat-map': result.heatMap }
  for (const [name, image] of Object.entries(images)) {
    if (options.output && image) await writeOutput(join(options.output, `${name}.png`), encodePng(image))
  }
  const psnr = result.psnr === null || result.psnr === Infinity ? '' : ` PSNR ${result.psnr.toFixed(1)} dB.`
  if (!result.pass) {
    const hint = options.output || !result.heatMap ? '' : ' Add -o DIRECTORY to see where.'
    throw new TexelithError(
      result.verdict === 'fail' ? 'cross-check-failed' : 'unchecked',
      result.message + psnr + hint,
    )
  }
  process.stdout.write(`${result.message}${psnr}\n`)
}
