import type { Command } from 'commander'
import { loadModel } from '../../io/model/load-model.ts'
import type { ModelAnimation } from '../../io/model/types.ts'
import { inspectTexture } from '../../io/texture/load-texture.ts'
import { loadEffect } from '../../shader/index.ts'
import { describeAlpha } from '../describe-alpha.ts'
import { addModelOptions, type SceneOptions } from '../scene-options.ts'
import { isImageFile } from '../scenes/load-scene.ts'
import { SHADER_FILE_PATTERN } from '../scenes/shader.ts'

type ModelOptions = Pick<SceneOptions, 'root' | 'maxBytes' | 'variant'>
type MetadataValue = string | number | ModelAnimation
type Metadata = Record<string, MetadataValue | readonly MetadataValue[]>

/** `texelith inspect FILE`: loads a texture, model or shader and prints its metadata. */
export function addInspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description('describe a texture, a model or a shader')
    .argument('<file>', 'the file to load')
    .option('--json', 'print JSON')
  addModelOptions(command).action(runInspect)
}

async function runInspect(path: string, { json, ...options }: ModelOptions & { json?: boolean }): Promise<void> {
  const metadata = await readMetadata(path, options)
  process.stdout.write(json ? `${JSON.stringify(metadata, null, 2)}\n` : formatTable(path, metadata))
}

async function readMetadata(path: string, options: ModelOptions): Promise<Metadata> {
  if (SHADER_FILE_PATTERN.test(path)) return readShaderMetadata(path)
  return (await isImageFile(path)) ? readTextureMetadata(path) : readModelMetadata(path, options)
}

function formatTable(path: string, metadata: Metadata): string {
  const { width, height, depth, ...rest } = metadata
  const size = width ? `${width}x${height}${depth === 1 ? '' : `x${depth}`}` : ''
  const rows = Object.entries({ size, ...rest })
    .map(([name, value]) => [
      name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`),
      [value].flat().map(formatValue).join(', '),
    ])
    .filter(([, value]) => value !== '')
  // Names come from the file, so control characters are removed to prevent terminal escape sequences.
  return `${path}\n${rows.map(([name, value]) => `  ${name.padEnd(12)} ${value.replace(/\p{Cc}/gu, ' ')}\n`).join('')}`
}

function formatValue(value: MetadataValue): string {
  if (typeof value !== 'object') return String(value)
  return `${value.name || '(unnamed)'} (${Number(value.duration.toPrecision(4))} s)`
}

async function readTextureMetadata(path: string): Promise<Metadata> {
  const { texture, container, encoding, fileBytes } = await inspectTexture(path)
  const { kind, width, height, depth, format, levels } = texture
  const texelBytes = levels.reduce((sum, level) => sum + level.byteLength, 0)
  const alpha = await describeAlpha(texture)
  return {
    container,
    encoding,
    kind,
    width,
    height,
    depth,
    format,
    levels: levels.length,
    alpha,
    fileBytes,
    texelBytes,
  }
}

async function readModelMetadata(path: string, options: ModelOptions): Promise<Metadata> {
  const model = await loadModel(path, { skipMissing: true, ...options })
  const { parts, bounds, cameras, animations, variants, warnings } = model
  const meshes = parts.map(({ mesh }) => mesh)
  const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0)
  const roundPoint = (point: readonly number[]) => point.map((value) => Number(value.toPrecision(6)))
  return {
    parts: parts.length,
    vertices: sum(meshes.map((mesh) => mesh.vertexCount)),
    triangles: sum(meshes.map(({ topology, indices }) => (topology === 'triangles' ? indices.length / 3 : 0))),
    attributes: [...new Set(meshes.flatMap((mesh) => Object.keys(mesh.attributes)))],
    materials: [...new Set(parts.map(({ material }) => material))].map(({ name }) => name || '(unnamed)'),
    cameras: cameras.map(({ name }) => name || '(unnamed)'),
    animations,
    variants,
    min: roundPoint(bounds.min),
    max: roundPoint(bounds.max),
    warnings,
  }
}

async function readShaderMetadata(path: string): Promise<Metadata> {
  const { profile, techniques, keywords, parameters } = await loadEffect(path)
  return { profile, techniques, keywords, parameters: parameters.map(({ type, name }) => `${type} ${name}`) }
}
