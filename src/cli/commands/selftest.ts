import type { Command } from 'commander'
import { TexelithError } from '../../base/error.ts'
import { createIntegerParser } from '../values.ts'

/** `texelith selftest`: checks that this machine draws the bytes that every other does. */
export function addSelftestCommand(program: Command): void {
  program
    .command('selftest')
    .description('draw every example scene and WebGL program, and compare with the hashes that came with the package')
    .option('--threads <count>', 'default: one thread, then several', createIntegerParser(1))
    .action(runSelftest)
}

async function runSelftest({ threads }: { threads?: number }): Promise<void> {
  const { verifyHashes } = await import('../../../examples/selftest.ts')
  const engine = process.versions.bun ? `Bun ${process.versions.bun}` : `Node ${process.versions.node}`
  const machine = `${engine} on ${process.platform} ${process.arch}`
  for (const conditions of threads ? [{ threads }] : [{ threads: 1 }, { threads: 3, shuffleSeed: 1 }]) {
    const { count, different, info } = await verifyHashes(conditions)
    const environment = `${machine}, ${info.threads} ${info.threads === 1 ? 'thread' : 'threads'}`
    if (different.length > 0) {
      const summary = `${different.length} of ${count} scenes differ (${environment}): ${different.join(', ')}.`
      throw new TexelithError(
        'selftest-failed',
        `${summary} This is a bug in texelith or the engine; please report it.`,
      )
    }
    process.stdout.write(`All ${count} scenes have the expected bytes (${environment}).\n`)
  }
}
