import { readFileSync } from 'node:fs'
import { runMain } from 'citty'
import { command, configArgs, configOptions } from '../cli/command.ts'
import { ConfigError } from '../errors.ts'
import { packagePath } from '../package-path.ts'
import { withCleanUp } from './clean-up.ts'
import { generate } from './generate.ts'
import { startLocalServer } from './local-server.ts'
import { misspellings } from './misspellings.ts'
import { drawQueries, type Queries } from './queries.ts'
import { ranking } from './ranking.ts'
import { table } from './report.ts'
import { compareSpeed } from './speed.ts'
import { createWorkload } from './workload.ts'

await runMain(
  command(
    'bench',
    'Compare search with ILIKE, pg_trgm and Meilisearch, on a copy of DATABASE_URL',
    {
      ...configArgs,
      queries: {
        type: 'string',
        valueHint: 'FILE',
        description: 'JSON of {kind: [query]}; default: drawn from the data',
      },
      rows: {
        type: 'string',
        valueHint: 'N',
        default: '50000',
        description: 'Rows to generate when there is no config flag',
      },
      data: {
        type: 'string',
        valueHint: 'DIR',
        description: 'A folder with misspellings and SciFact, to measure relevance',
      },
      larger: {
        type: 'string',
        valueHint: 'URL',
        description: 'A database with more rows, or "generated" for ten times',
      },
    },
    args =>
      withCleanUp(async defer => {
        const generated = args.config === undefined && args['config-dir'] === undefined
        const config = generated ? { configDir: packagePath('butler-configs') } : configOptions(args)
        const rows = Number(args.rows)
        if (!Number.isInteger(rows) || rows < 1000) throw new ConfigError('--rows must be a whole number, 1000 or more')
        let url = process.env.DATABASE_URL
        if (!url && !generated) throw new ConfigError('Set DATABASE_URL to the database to measure')
        if (!url) {
          const server = await startLocalServer()
          defer(server.remove)
          url = server.url
        }

        console.error(generated ? `Generating ${rows} rows` : 'Copying the database')
        const workload = await createWorkload(
          url,
          config,
          defer,
          generated ? client => generate(client, rows) : undefined,
        )
        const larger =
          args.larger === 'generated'
            ? await createWorkload(url, config, defer, client => generate(client, rows * 10))
            : args.larger
              ? await createWorkload(args.larger, config, defer)
              : undefined
        const queries = args.queries
          ? (JSON.parse(readFileSync(args.queries, 'utf8')) as Queries)
          : await drawQueries(workload, 20, 1)
        const { report, ours } = await compareSpeed(workload, larger, queries, defer)
        console.log(report)
        if (args.data === undefined) return
        console.error('Measuring relevance')
        const relevance = [
          ...(await misspellings(args.data, workload, ours)),
          ...(await ranking(args.data, url, defer)),
        ]
        if (relevance.length === 0)
          throw new ConfigError(`${args.data} has neither misspellings.jsonl nor scifact.jsonl`)
        console.log(`\n${table(['Relevance', ''], relevance)}`)
      }),
  ),
)
