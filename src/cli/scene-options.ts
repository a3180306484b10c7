// The scene options of every command that renders a file.

import { type Command, InvalidArgumentError, Option } from 'commander'
import { srgbToLinear } from '../base/math/color.ts'
import { FILTERS, type Filter, type Scene } from '../scene/types/index.ts'
import { addEffectOptions, type EffectOptions } from './effect-options.ts'
import {
  appendValue,
  createIntegerParser,
  parseColor,
  parseNameOrIndex,
  parseNumber,
  parsePositive,
  parseSize,
} from './values.ts'

/** Angles are radians. */
export interface SceneOptions extends EffectOptions {
  size?: { width: number; height: number }
  filter?: Filter
  texture?: string[]
  angle?: { yaw: number; pitch?: number }
  zoom?: number
  camera?: string | number
  /** RGBA as shown, which is sRGB. */
  background?: number[]
  shadows?: boolean
  groundShadow?: boolean
  /** A file, or `none`. */
  environment?: string
  exposure?: number
  toneMapping?: 'neutral' | 'none'
  antialias: boolean
  skipMissing?: boolean
  root?: string
  maxBytes?: number
  time?: number
  /** Of a sequence, in seconds. */
  duration?: number
  animation?: string | number | false
  variant?: string | number
}

/** One frame of a sequence. */
export interface FrameState {
  /** Seconds. */
  time: number
  /** With `--turntable`: the rotation so far, as a fraction of 360 degrees. */
  rotationFraction?: number
}

/** Creates the scene of a loaded file for one frame. */
export type SceneFactory = (frame: FrameState) => Scene

/** Adds the options of {@link SceneOptions} to a command. */
export function addSceneOptions(command: Command): Command {
  command
    .option('--size <WxH>', "the image size in pixels (default: 1024x768, or a texture's own)", parseSize)
    .addOption(new Option('--filter <filter>', 'use this filter for every texture').choices(FILTERS))
    .option('--texture <[NAME=]FILE>', "a colour map for the model, or one of a shader's textures", appendValue)
    .option('--angle <YAW[,PITCH]>', 'degrees that the camera is to the right of the front, and above it', parseAngle)
    .option('--zoom <factor>', 'magnify the framed model', parsePositive)
    .addOption(
      new Option('--camera <name>', "one of a glTF model's own cameras, by name or number")
        .argParser(parseNameOrIndex)
        .conflicts(['angle', 'zoom', 'turntable']),
    )
    .option('--background <colour>', 'hex such as 336699 or 33669980, white, black, grey or transparent', parseColor)
    .option('--shadows', 'let the main light cast shadows')
    .option('--ground-shadow', 'add a soft shadow under the model')
    .option('--environment <file>', 'a panorama or cube map that lights a glTF model, or none (default: a studio)')
    .option('--exposure <stops>', 'brighten a glTF model, or darken it if negative', parseNumber)
    .addOption(new Option('--tone-mapping <name>', 'for a glTF model (default: neutral)').choices(['neutral', 'none']))
    .option('--no-antialias', 'use one sample per pixel instead of four')
    .option('--skip-missing', 'skip textures and MTL files that cannot be found')
    .option('--time <seconds>', "the time in a model's animation, and that a shader sees", parseNumber)
    .option(
      '--animation <name>',
      'a glTF animation, by name or number (default: the first, with --time or --duration)',
      parseNameOrIndex,
    )
    .option('--no-animation', 'keep the stored pose at every time')
  return addEffectOptions(addModelOptions(command))
}

/** Adds `--variant`, `--root` and `--max-bytes` to a command that loads a model. */
export function addModelOptions(command: Command): Command {
  return command
    .option('--variant <name>', 'a glTF material variant, by name or number', parseNameOrIndex)
    .option('--root <directory>', 'let a model also read files in this directory tree')
    .option('--max-bytes <count>', "a model's memory budget", createIntegerParser(1, Number.MAX_SAFE_INTEGER))
}

/** The `--background` color in the space that a scene of this format is shaded in. */
export function getBackgroundColor({ background }: SceneOptions, format: Scene['format']): number[] | undefined {
  if (format !== 'rgba8unorm-srgb') return background
  return background?.map((part, channel) => (channel < 3 ? srgbToLinear(part) : part))
}

function parseAngle(text: string): SceneOptions['angle'] {
  const parts = text.split(',')
  if (parts.length > 2) throw new InvalidArgumentError('Expected one or two angles in degrees, such as 45 or 45,20.')
  const [yaw, pitch] = parts.map((part) => (parseNumber(part) * Math.PI) / 180)
  return { yaw, pitch }
}
