import { build } from 'esbuild'
import { expect, it } from 'vitest'
import { PROJECT_ROOT } from '../../support/server.ts'

it.each(['src/io/index.ts', 'src/io/model/gltf/read-gltf.ts'])(
  '%s imports the compiler only on demand',
  async (entry) => {
    const { metafile } = await build({
      absWorkingDir: PROJECT_ROOT,
      entryPoints: [entry],
      bundle: true,
      format: 'esm',
      platform: 'node',
      packages: 'external',
      metafile: true,
      write: false,
    })
    const staticImports = new Set([entry])
    for (const file of staticImports) {
      for (const { path, kind, external } of metafile.inputs[file].imports)
        if (kind === 'import-statement' && !external) staticImports.add(path)
    }
    const isCompiler = (path) => path.startsWith('src/compiler/')
    expect([[...staticImports].filter(isCompiler), Object.keys(metafile.inputs).some(isCompiler)]).toEqual([[], true])
  },
)
