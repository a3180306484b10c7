// Loaded with `node --import`. Resolves the package's entries to src/, so that scripts need no bundle.
import { registerHooks } from 'node:module'

registerHooks({
  resolve(specifier, context, next) {
    const entry = /^texelith(\/[\w/]+|)$/.exec(specifier)?.[1]
    return next(entry === undefined ? specifier : new URL(`../src${entry}/index.ts`, import.meta.url).href, context)
  },
})
