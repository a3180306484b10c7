import { Command, CommanderError } from 'commander'
import { TexelithError } from '../base/error.ts'
import { addBenchmarkCommand } from './commands/benchmark.ts'
import { addCheckCommand } from './commands/check.ts'
import { addConvertCommand } from './commands/convert.ts'
import { addCrossCheckCommand } from './commands/cross-check.ts'
import { addDiffCommand } from './commands/diff.ts'
import { addInspectCommand } from './commands/inspect.ts'
import { addRenderCommand } from './commands/render.ts'
import { addSelftestCommand } from './commands/selftest.ts'
import { recordInputPaths } from './input-files.ts'
import { printError } from './print-error.ts'
import { UsageError } from './usage-error.ts'

/** Each function registers one command. To fail, its action throws a `TexelithError`. */
const commands: ((program: Command) => void)[] = [
  // In the order that the help lists them.
  addRenderCommand,
  addConvertCommand,
  addInspectCommand,
  addCheckCommand,
  addCrossCheckCommand,
  addBenchmarkCommand,
  addDiffCommand,
  addSelftestCommand,
]

const EXIT_FAILURE = 1
const EXIT_USAGE = 2

/**
 * Runs the `texelith` command on the arguments that follow its name.
 *
 * @returns The exit status: 0 for success, 1 for a bad file, a difference or a timeout, 2 for bad usage.
 */
export async function run(args: readonly string[]): Promise<number> {
  const program = new Command('texelith')
    .description('Render models, textures and shaders without a GPU, with the same bytes on every machine.')
    .showHelpAfterError('(add --help to see the options)')
    .exitOverride()
  for (const addCommand of commands) addCommand(program)

  try {
    await recordInputPaths(() => program.parseAsync(args, { from: 'user' }))
    return 0
  } catch (error) {
    // Commander has printed its own message by now.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_USAGE
    if (error instanceof UsageError) {
      printError(`error: ${error.message}`)
      return EXIT_USAGE
    }
    if (!(error instanceof TexelithError)) throw error
    printError(`texelith: ${error.message} [${error.code}]`)
    return EXIT_FAILURE
  }
}
