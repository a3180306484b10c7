import { build, type Rolldown } from 'vite'
import { inlineLayoutConstants } from './inline-layout-constants.ts'

/** The code of gl-inject.js: one function, called at once, whose source src/gl/inject.ts sends to workers. */
export async function bundleInjectScript(): Promise<string> {
  const bundles = await build({
    configFile: false,
    logLevel: 'warn',
    plugins: [inlineLayoutConstants()],
    build: {
      write: false,
      target: 'es2025',
      lib: { entry: 'src/gl/inject.ts', formats: ['iife'], name: 'texelith' },
      rolldownOptions: { output: { minify: true, comments: { legal: true } } },
    },
  })
  const [{ code }] = (bundles as Rolldown.RolldownOutput[])[0].output
  return `(function injectTexelith(inheritedOptions, workerScriptUrl) {"use strict";${code}\n})();\n`
}
