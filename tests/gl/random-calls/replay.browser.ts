import { type Gl, replaySequence } from './replay.ts'
import type { Sequence } from './sequence.ts'

function createNativeContext({ version, width, height, attributes }: Sequence): Gl {
  const canvas = Object.assign(document.createElement('canvas'), { width, height })
  return canvas.getContext(version === 1 ? 'webgl' : 'webgl2', attributes) as Gl
}

/** Both the argument and the result are JSON, which Playwright transfers much faster than objects. */
export const replayNatively = (sequenceJson: string): string =>
  JSON.stringify(replaySequence(JSON.parse(sequenceJson), createNativeContext))
