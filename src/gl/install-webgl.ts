import { installDomGlobals } from './dom/install.ts'
import { type InstallOptions, patchHost } from './host/install.ts'

/**
 * Makes every canvas of this page, worker or emulated DOM return texelith's contexts, and defines the WebGL classes
 * where they are missing. In Node it also defines the other globals that WebGL libraries use, such as `document`, `Image`
 * and `requestAnimationFrame`, and lets `fetch` read local files. Returns a function that undoes it.
 *
 * @example
 * const uninstall = installWebGL({ threads: 2 })
 */
export function installWebGL(options: InstallOptions = {}): () => void {
  const patches = patchHost(options)
  patches.onUndo(installDomGlobals(options.window))
  return patches.undo
}
