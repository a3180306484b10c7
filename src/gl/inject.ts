// The entry of gl-inject.js, a classic script. It takes its options from `globalThis.texelithOptions`.

import { explainPixel } from './debug/explain-pixel.ts'
import { hookWorkers, redirectRelativeUrls } from './host/hook-workers.ts'
import { type InstallOptions, patchHost } from './host/install.ts'
import { readCanvas } from './host/read-canvas.ts'

interface InjectOptions extends InstallOptions {
  /** Whether the script also runs in the dedicated workers that this realm starts. Default true. */
  workers?: boolean
}

/** The build wraps the bundle in this function, whose source is thus the script. The two constants are its parameters. */
declare function injectTexelith(): void
declare const inheritedOptions: InjectOptions | undefined
declare const workerScriptUrl: string | undefined

const options: InjectOptions = inheritedOptions ?? Reflect.get(globalThis, 'texelithOptions') ?? {}
const { workers = true, ...installOptions } = options
if (workerScriptUrl) redirectRelativeUrls(workerScriptUrl)
const patches = patchHost(installOptions)
if (workers) hookWorkers(patches, (url) => `(${injectTexelith})(${JSON.stringify(options)}, ${JSON.stringify(url)});`)
patches.setProperty(globalThis, 'texelith', { explainPixel, readCanvas, uninstall: patches.undo })
