import { writeFileSync } from 'node:fs'
import { dirname, relative } from 'node:path'
import { connectionTo, serverUrl, sqlitePath } from '../config/connection.ts'
import { isOrigin } from '../config/settings.ts'
import { ConfigError, messageOf, SourceError } from '../core/errors.ts'
import type { Surveyor } from '../core/survey.ts'
import { askDjango } from '../init/ask-django.ts'
import { propose } from '../init/propose.ts'
import { adviceLines, leftOutLines, settingsLines } from '../init/settings-file.ts'
import { Database } from '../stores/postgres/database.ts'
import { PostgresSurveyor } from '../stores/postgres/survey.ts'
import { SqliteFiles } from '../stores/sqlite/files.ts'
import { SqliteSurveyor } from '../stores/sqlite/survey.ts'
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
    const { surveyor, name, url, close } = openStore(args.output)
    try {
      const proposal = await propose(surveyor, { tables, djangoAdmin })
      if (proposal.sources.length === 0 && args['config-dir'] === undefined) {
        const hint = proposal.leftOut.length > 0 ? ' To search one of these, name it in --tables.' : ''
        throw new ConfigError(linesOf([`The ${name} has no table to search.${hint}`, ...leftOutLines(proposal)]))
      }
      const toml = linesOf(settingsLines(proposal, origins, url))
      if (args.output === undefined) console.log(toml)
      else writeNewFile(args.output, `${toml}\n`)
      // Standard output may be the file.
      const categories = proposal.sources.map(({ category }) => category)
      console.error(linesOf([`Categories: ${categories.join(', ') || 'none'}`, ...adviceLines(proposal)]))
    } catch (error) {
      if (!(error instanceof SourceError)) throw error
      throw new ConfigError(
        `Cannot read the ${name}: ${error.message}. ${error.fix ? `Fix: ${error.fix}` : 'Check DATABASE_URL.'}`,
      )
    } finally {
      await close()
    }
  },
)

/** The store in DATABASE_URL. A file's `url` goes into the settings, since it holds no password. */
function openStore(output: string | undefined): {
  surveyor: Surveyor
  name: string
  url?: string
  close(): Promise<void>
} {
  const { env } = process
  const path = sqlitePath(serverUrl(env), '.')
  if (path) {
    const files = new SqliteFiles(LIMITS.timeoutMs)
    // Printed settings may be saved anywhere.
    const url = `sqlite:${output === undefined ? path : relative(dirname(output), path)}`
    return { surveyor: new SqliteSurveyor(files.get(path)), name: `file ${path}`, url, close: () => files.close() }
  }
  const database = new Database(connectionTo(serverUrl(env), env.POSTGRES_DB, env), LIMITS)
  const { name, host, port } = database.address
  return {
    surveyor: new PostgresSurveyor(database),
    name: `database ${name} at ${host}:${port}`,
    close: () => database.close(),
  }
}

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
