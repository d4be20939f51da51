import { writeFileSync } from 'node:fs'
import { connectionTo, serverUrl } from '../config/connection.ts'
import { isOrigin } from '../config/settings.ts'
import { ConfigError, messageOf, SourceError } from '../core/errors.ts'
import { askDjango } from '../init/ask-django.ts'
import { propose } from '../init/propose.ts'
import { adviceLines, leftOutLines, settingsLines } from '../init/settings-file.ts'
import { Database } from '../stores/postgres/database.ts'
import { PostgresSurveyor } from '../stores/postgres/survey.ts'
import { command, configArgs } from './command.ts'
import { inert } from './terminal.ts'

const LIMITS = { timeoutMs: 30_000, maxConnections: 1 }

// It reads neither config flag: `init > butler-search.toml` has emptied that file before this runs.
export const init = command(
  'init',
  'Look at the database in DATABASE_URL and print a butler-search.toml for it',
  {
    origin: { type: 'string', valueHint: 'URL', description: 'Where your dashboard is, such as http://localhost:8000' },
    output: { type: 'string', valueHint: 'FILE', description: 'Write this new file instead of printing' },
    tables: { type: 'string', valueHint: 'A,B', description: 'Only these tables, in this order' },
    django: { type: 'string', valueHint: 'COMMAND', description: 'Ask Django for its admin links: "python manage.py"' },
    ...configArgs,
  },
  async args => {
    const origins = args.origin?.split(',').map(origin => origin.trim())
    if (origins && !origins.every(isOrigin)) {
      throw new ConfigError('--origin must be an origin with no path, such as http://localhost:8000')
    }
    const tables = args.tables?.split(',').flatMap(name => name.trim() || [])
    if (tables?.length === 0) throw new ConfigError('--tables must name a table, as in --tables orders,customers')
    const djangoAdmin = args.django === undefined ? undefined : await askDjango(args.django)
    const { env } = process
    const database = new Database(connectionTo(serverUrl(env), env.POSTGRES_DB, env), LIMITS)
    const { name, host, port } = database.address
    try {
      const proposal = await propose(new PostgresSurveyor(database), { tables, djangoAdmin })
      if (proposal.sources.length === 0 && args['config-dir'] === undefined) {
        const hint = proposal.leftOut.length > 0 ? ' To search one of these, name it in --tables.' : ''
        throw new ConfigError(
          linesOf([`The database ${name} has no table to search.${hint}`, ...leftOutLines(proposal)]),
        )
      }
      const toml = linesOf(settingsLines(proposal, origins))
      if (args.output === undefined) console.log(toml)
      else writeNewFile(args.output, `${toml}\n`)
      // Standard output may be the file.
      const categories = proposal.sources.map(({ category }) => category)
      console.error(linesOf([`Categories: ${categories.join(', ') || 'none'}`, ...adviceLines(proposal)]))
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

function linesOf(lines: string[]): string {
  return lines.map(inert).join('\n')
}
