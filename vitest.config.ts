import { availableParallelism } from 'node:os'
import { fileURLToPath } from 'node:url'
import { defineConfig } from 'vitest/config'

const sourceDirectory = fileURLToPath(new URL('src', import.meta.url))

export default defineConfig({
  resolve: {
    alias: [
      { find: /^texelith$/, replacement: `${sourceDirectory}/index.ts` },
      { find: /^texelith\/([\w/]+)$/, replacement: `${sourceDirectory}/$1/index.ts` },
    ],
  },
  test: {
    include: ['tests/**/*.test.ts'],
    globalSetup: 'tests/support/install-chromium.ts',
    // The default is one less than the core count, which would be a single worker on two cores.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 120_000,
  },
})
