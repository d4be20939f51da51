import { writeFileSync } from 'node:fs'
import { stringify } from 'smol-toml'
import { connectionTo, serverUrl } from '../config/connection.ts'
import { isOrigin } from '../config/settings.ts'
import { ConfigError, messageOf, SourceError } from '../core/errors.ts'
import { sampleFormats } from '../init/formats.ts'
import { recogniseFramework } from '../init/frameworks.ts'
import { type Proposal, propose } from '../init/propose.ts'
import { Database } from '../stores/postgres/database.ts'
import { surveyTables } from '../stores/postgres/survey.ts'
import { command, configArgs } from './command.ts'
import { inert, inertLines } from './terminal.ts'

const LIMITS = { timeoutMs: 30_000, maxConnections: 1 }

// It reads neither config flag: `init > butler-search.toml` has emptied that file before this runs.
export const init = command(
  'init',
  'Look at the database in DATABASE_URL and print a butler-search.toml for it',
  {
    origin: { type: 'string', valueHint: 'URL', description: 'Where your dashboard is, such as http://localhost:8000' },
    output: { type: 'string', valueHint: 'FILE', description: 'Write this new file instead of printing' },
    ...configArgs,
  },
  async args => {
    const origins = args.origin?.split(',').map(origin => origin.trim())
    if (origins && !origins.every(isOrigin)) {
      throw new ConfigError('--origin must be an origin with no path, such as http://localhost:8000')
    }
    const { env } = process
    const database = new Database(connectionTo(serverUrl(env), env.POSTGRES_DB, env), LIMITS)
    const { name, host, port } = database.address
    try {
      const tables = await surveyTables(database)
      const framework = await recogniseFramework(database, tables)
      const proposal = propose(tables, framework, await sampleFormats(database, tables))
      if (proposal.sources.length === 0 && args['config-dir'] === undefined) {
        throw new ConfigError([`The database ${name} has no table to search.`, ...leftOutLines(proposal)].join('\n'))
      }
      const toml = inertLines(toToml(proposal, origins ?? framework?.origins))
      if (args.output === undefined) console.log(toml)
      else writeNewFile(args.output, `${toml}\n`)
    } catch (error) {
      if (!(error instanceof SourceError)) throw error
      throw new ConfigError(
        `Cannot read the database ${name} at ${host}:${port}: ${error.message}. ${error.mend ? `Mend: ${error.mend}` : 'Check DATABASE_URL.'}`,
      )
    } finally {
      await database.close()
    }
  },
)

function writeNewFile(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: 'wx' })
  } catch (error) {
    const exists = (error as NodeJS.ErrnoException).code === 'EEXIST'
    throw new ConfigError(exists ? `${path} exists already; move it, or choose another --output` : messageOf(error))
  }
  console.log(inert(`Wrote ${path}`))
}

function toToml(proposal: Proposal, origins: string[] | undefined): string {
  const sections = [
    [
      '# The pages that may search. Whoever can use them can find all that is listed below.',
      origins ? stringify({ allow_origins: origins }).trim() : '# allow_origins = ["http://localhost:8000"]',
    ],
    ...proposal.sources.map(({ settings, formats, withheld }) => [
      stringify({ sources: [settings] }).trim(),
      ...(formats.size > 0 ? [`formats = ${inlineTable(formats)}`] : []),
      ...(settings.link ? [] : [`# link = "/${settings.category}/{id}"`]),
      ...(withheld.length > 0 ? [inert(`# Left out, as they look like credentials: ${withheld.join(', ')}`)] : []),
    ]),
    leftOutLines(proposal).map(line => `# ${line}`),
  ]
  return sections
    .map(lines => lines.join('\n'))
    .join('\n\n')
    .trimEnd()
}

/** On one line, so that what a user adds below it still belongs to the source. */
function inlineTable(members: Map<string, string>): string {
  return `{ ${[...members].map(([name, value]) => stringify({ [name]: value }).trim()).join(', ')} }`
}

function leftOutLines({ leftOut }: Proposal): string[] {
  return leftOut.map(({ table, reason }) => inert(`Left out ${table}: ${reason}`))
}
