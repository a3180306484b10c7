// Times loading an OBJ of a million triangles, against three.js's OBJLoader. Run: npm run script bench/models.ts

import { loadModel } from 'texelith/io'
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js'
import { summarizeTimes } from '../src/benchmark/timing.ts'

const COLUMN_COUNT = 1000
const ROW_COUNT = 500
const ROUND_COUNT = 3

/**
 * Returns the OBJ text of a rippled grid: with UVs and normals, as Blender exports, or positions only, as scanners do.
 */
function createGridObj(hasUvsAndNormals: boolean): Uint8Array {
  const [positions, uvs, normals, faces]: string[][] = [[], [], [], []]
  const formatFaceVertex = (index: number) => (hasUvsAndNormals ? `${index}/${index}/${index}` : index)
  for (let row = 0; row <= ROW_COUNT; row++) {
    for (let column = 0; column <= COLUMN_COUNT; column++) {
      const [u, v, height] = [column / COLUMN_COUNT, row / ROW_COUNT, Math.sin(column / 9) * Math.cos(row / 7)]
      positions.push(`v ${(u * 20 - 10).toFixed(6)} ${(height / 10).toFixed(6)} ${(v * 10 - 5).toFixed(6)}`)
      uvs.push(`vt ${u.toFixed(6)} ${v.toFixed(6)}`)
      normals.push(`vn ${(height / 2).toFixed(4)} ${Math.sqrt(1 - (height * height) / 4).toFixed(4)} 0.0000`)
      if (row === ROW_COUNT || column === COLUMN_COUNT) continue
      const [a, b, c, d] = [0, COLUMN_COUNT + 1, COLUMN_COUNT + 2, 1].map((step) =>
        formatFaceVertex(positions.length + step),
      )
      faces.push(`f ${a} ${b} ${c}`, `f ${a} ${c} ${d}`)
    }
  }
  const lines = hasUvsAndNormals ? [positions, uvs, normals, faces] : [positions, faces]
  return new TextEncoder().encode(lines.flat().join('\n'))
}

/** Both start from the file's bytes, and end with geometry that can be drawn. */
const LOADERS = {
  texelith: (bytes: Uint8Array) => loadModel(bytes),
  'three.js': (bytes: Uint8Array) => new OBJLoader().parse(new TextDecoder().decode(bytes)),
}

const results = []
for (const hasUvsAndNormals of [true, false]) {
  const bytes = createGridObj(hasUvsAndNormals)
  const times: Record<string, number[]> = { texelith: [], 'three.js': [] }
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const [name, load] of Object.entries(LOADERS)) {
      const start = performance.now()
      await load(bytes)
      times[name].push(performance.now() - start)
    }
  }
  const [texelithMs, baselineMs] = Object.values(times).map((rounds) => summarizeTimes(rounds).median)
  results.push({
    file: hasUvsAndNormals ? 'positions, UVs, normals' : 'positions only',
    MB: Math.round(bytes.length / 1e6),
    'texelith, first ms': Math.round(times.texelith[0]),
    'texelith, median ms': Math.round(texelithMs),
    'three.js, median ms': Math.round(baselineMs),
    ratio: Number((baselineMs / texelithMs).toFixed(2)),
  })
}
console.table(results)
