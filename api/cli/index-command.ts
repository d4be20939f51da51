import { loadConfig } from '../config/load.ts'
import { ConfigError } from '../core/errors.ts'
import { withCommandTimeout } from '../installation/check.ts'
import { index } from '../installation/indexing.ts'
import { Installation } from '../installation/installation.ts'
import { command, configArgs, configOptions } from './command.ts'
import { inert, terminalLogger } from './terminal.ts'

/** As a shell reports a command that Ctrl+C has ended. */
const INTERRUPTED = 130

export const indexCommand = command(
  'index',
  'Keep the indexes in files, for a quick start and little memory. It puts nothing in the database',
  {
    'dry-run': { type: 'boolean', description: 'Say what would be done, and change nothing' },
    'drop': { type: 'boolean', description: 'Remove all that this command has built' },
    'jobs': { type: 'string', valueHint: 'N', default: '2', description: 'Large tables to read at a time' },
    ...configArgs,
  },
  async ({ drop = false, 'dry-run': dryRun = false, jobs, ...args }) => {
    if (!/^[1-9]\d?$/.test(jobs)) throw new ConfigError('--jobs must be a whole number from 1 to 99')
    const config = withCommandTimeout(loadConfig(configOptions(args)))
    const installation = new Installation(config, terminalLogger, {
      files: 'existing',
      isCommand: true,
      jobs: Number(jobs),
    })
    const interrupt = async (): Promise<void> => {
      await installation.indexes.close()
      console.error('Interrupted. The tables that were finished stay indexed.')
      process.exit(INTERRUPTED)
    }
    process.on('SIGINT', interrupt).on('SIGTERM', interrupt)

    const started = performance.now()
    const problems = await index(installation, { drop, dryRun, report: line => console.log(inert(line)) }).finally(() =>
      installation.close(),
    )
    if (problems.length > 0) throw new ConfigError(problems.map(inert).join('\n'))
    if (!dryRun) console.log(`Done in ${((performance.now() - started) / 1000).toFixed(1)} s`)
  },
)
