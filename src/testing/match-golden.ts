import { checkKeys, checkOneOf } from '../base/check.ts'
import { TexelithError } from '../base/error.ts'
import { encodePngAtBitDepth } from '../io/texture/png/encode-png.ts'
import { type ComparableImage, copyImage } from './comparable-image.ts'
import { compareImages, resolveTolerance, type Tolerance } from './compare-images.ts'
import { diskFiles, type FileStore } from './file-store.ts'
import { checkCaseOnDisk, createDiskClaims, createGoldenClaims, type GoldenClaims } from './golden-claims.ts'
import { logGoldenUse } from './golden-usage.ts'
import { readImage } from './read-image.ts'
import { removeReport, writeReport } from './write-report.ts'

/** Options of {@link matchGolden} and {@link assertGolden}. */
export interface GoldenOptions extends Tolerance {
  /**
   * Which goldens may be written: `'all'` that are missing or do not match, only `'new'` ones, or `'none'`.
   * The default is `'all'` if `TEXELITH_UPDATE` is set, else `'none'` if `CI` is, else `'new'`.
   */
  update?: 'all' | 'new' | 'none'
  /** Default: the disk. */
  files?: FileStore
}

/** What {@link matchGolden} found and did. */
export interface GoldenResult {
  pass: boolean
  outcome: 'matched' | 'created' | 'updated' | 'missing' | 'different'
  message: string
}

function getDefaultUpdateMode(): NonNullable<GoldenOptions['update']> {
  const isSet = (name: string) => !['', '0', 'false'].includes(globalThis.process?.env[name] ?? '')
  if (isSet('TEXELITH_UPDATE')) return 'all'
  return isSet('CI') ? 'none' : 'new'
}

/** Returns a golden's path, its name, and the path stem of its report files in the sibling directory `failures/`. */
function parseGoldenPath(golden: string | URL) {
  // Under an emulated DOM the global URL class is not Node's, so `instanceof` would miss one of the two.
  const href: string | undefined = Object(golden).href
  const path = href ? process.getBuiltinModule('node:url').fileURLToPath(href) : String(golden)
  const [, directory, name] = /^(.*[\\/])?([^\\/]+)\.png$/is.exec(path) ?? []
  if (!name) throw new TexelithError('invalid-option', `A golden is a PNG file, but "${path}" does not end in .png.`)
  return { path, name, report: `${directory ?? ''}failures/${name}` }
}

/**
 * Compares an image with the PNG file `golden`, by pixels. On a mismatch it writes the two images, their difference and
 * an HTML page to `failures/` next to the golden. The golden itself is written only as `update` allows.
 */
export function matchGolden(
  actual: ComparableImage,
  golden: string | URL,
  options?: GoldenOptions,
): Promise<GoldenResult> {
  return matchClaimedGolden(actual, golden, options)
}

/** {@link matchGolden}, which rejects with `golden-collision` if the call conflicts with an earlier one in `claims`. */
export async function matchClaimedGolden(
  actual: ComparableImage,
  golden: string | URL,
  options: GoldenOptions = {},
  claims?: GoldenClaims,
): Promise<GoldenResult> {
  // The caller may draw the next frame into the same buffer while the golden is read.
  const image = copyImage(actual)
  checkKeys(options, ['tolerance', 'maxDifferentPixels', 'update', 'files'], 'the golden options')
  const { update = getDefaultUpdateMode(), files = diskFiles, ...toleranceOptions } = options
  checkOneOf(update, ['all', 'new', 'none'], 'update')
  const limits = resolveTolerance(toleranceOptions)
  const { path, name, report } = parseGoldenPath(golden)
  claims?.claimName(path)
  if (files === diskFiles) {
    logGoldenUse(path)
    await checkCaseOnDisk(path)
  }

  async function finishWithPass(outcome: GoldenResult['outcome']): Promise<GoldenResult> {
    await removeReport(files, report)
    return { pass: true, outcome, message: `${path} ${outcome === 'matched' ? 'matched' : `was ${outcome}`}.` }
  }

  const bytes = await files.read(path)
  if (!bytes && update === 'none') {
    await files.write(`${report}.actual.png`, encodePngAtBitDepth(image))
    const remedy = `Run the test outside CI or in update mode, and commit the file. The image is in ${report}.actual.png.`
    return { pass: false, outcome: 'missing', message: `The golden ${path} is missing. ${remedy}` }
  }
  if (!bytes || update === 'all') {
    const stored = bytes && (await readImage(bytes).catch(() => undefined))
    const contents = stored && compareImages(image, stored, limits).pass ? bytes : encodePngAtBitDepth(image)
    // Claims are per mode: a call that requests an update may replace a golden that an earlier call only created.
    const claimedContents = await claims?.claimContents(`${path}#${update}`, contents)
    if (claimedContents) {
      const { pass, message } = compareImages(image, await readImage(claimedContents), limits)
      if (!pass) {
        const cause = `Another assertion of this run uses the golden ${path} for a different image.`
        throw new TexelithError('golden-collision', `${cause} Give each image its own name.\n${message}`)
      }
      if (bytes) return finishWithPass('matched')
    }
    if (contents === bytes) return finishWithPass('matched')
    await (bytes ? files.replace(path, contents) : files.write(path, claimedContents ?? contents))
    return finishWithPass(bytes ? 'updated' : 'created')
  }

  const expected = await readImage(bytes).catch((cause: Error) => {
    const remedy = 'Restore the file (is it a Git LFS pointer?), or regenerate it in update mode.'
    throw new TexelithError('invalid-golden', `The golden ${path} is unreadable: ${cause.message} ${remedy}`, { cause })
  })
  const { pass, message } = compareImages(image, expected, limits)
  if (pass) return finishWithPass('matched')
  const page = await writeReport(files, report, { title: name, message, actual: image, expected, limits })
  return { pass, outcome: 'different', message: `The image does not match ${path}.\n${message}\nOpen ${page}` }
}

const claimsByStore = new WeakMap<FileStore, GoldenClaims>()

/**
 * {@link matchGolden} for any test runner: it rejects with `image-mismatch` unless the image passes, and with
 * `golden-collision` if it would overwrite the golden of another call in this run.
 *
 * @example
 * test('the cube', async () => assertGolden(await renderer.render(scene), 'tests/goldens/cube.png'))
 */
export async function assertGolden(
  actual: ComparableImage,
  golden: string | URL,
  options?: GoldenOptions,
): Promise<void> {
  const files = options?.files ?? diskFiles
  const claims = claimsByStore.get(files) ?? (files === diskFiles ? createDiskClaims() : createGoldenClaims())
  claimsByStore.set(files, claims)
  const { pass, message } = await matchClaimedGolden(actual, golden, options, claims)
  if (!pass) throw new TexelithError('image-mismatch', message)
}
