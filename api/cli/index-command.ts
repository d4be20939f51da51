import { loadConfig } from '../config/load.ts'
import { ConfigError } from '../errors.ts'
import { withCommandTimeout } from '../search/check.ts'
import { Engine } from '../search/engine.ts'
import { DEFAULT_JOBS, index } from '../search/indexing.ts'
import { command, configArgs, configOptions } from './command.ts'
import { inert, inertLines, terminalLogger } from './terminal.ts'

export const indexCommand = command(
  'index',
  'Build the indexes that make search fast, without blocking writers',
  {
    'dry-run': { type: 'boolean', description: 'Print the SQL and change nothing' },
    'drop': { type: 'boolean', description: 'Remove all that this command has built' },
    'jobs': { type: 'string', valueHint: 'N', default: String(DEFAULT_JOBS), description: 'Tables to index at a time' },
    ...configArgs,
  },
  async args => {
    if (!/^[1-9]\d?$/.test(args.jobs)) throw new ConfigError('--jobs must be a whole number from 1 to 99')
    const engine = new Engine(withCommandTimeout(loadConfig(configOptions(args))), terminalLogger)
    const dryRun = args['dry-run']
    const started = performance.now()
    const problems = await index(engine, {
      drop: args.drop,
      dryRun,
      jobs: Number(args.jobs),
      // As comments, so that a dry run's output can go to psql.
      report: line => console.log(`${dryRun ? '-- ' : ''}${inert(line)}`),
      print: sql => console.log(inertLines(sql)),
    }).finally(() => engine.close())
    if (problems.length > 0) throw new ConfigError(problems.map(inert).join('\n'))
    if (!dryRun) console.log(`Done in ${((performance.now() - started) / 1000).toFixed(1)} s`)
  },
)
