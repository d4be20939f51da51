// A scratch copy of a database: the benchmark writes rows and adds policies, and must do neither to the original.
import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import pg from 'pg'
import { stringify } from 'smol-toml'
import { terminalLogger } from '../cli/terminal.ts'
import { type ConfigOptions, loadConfig } from '../config/load.ts'
import { type ChildDescription, leavesOf, type TableDescription, textsOf } from '../core/description.ts'
import { ConfigError, messageOf } from '../core/errors.ts'
import { Service } from '../create.ts'
import { identifier } from '../stores/postgres/sql.ts'

export interface Workload {
  url: string
  /** With the environment that names the copy and its folder of index files. */
  config: ConfigOptions
  engine: Service
  pool: pg.Pool
  tables: { category: string; butler: string; description: TableDescription }[]
}

/** Collects what has to be undone, last first. */
export type Defer = (task: () => unknown) => void

/** A copy of the URL's database, or with `fill`, a new one on its server. */
export async function createWorkload(
  original: string,
  config: ConfigOptions,
  defer: Defer,
  fill?: (client: pg.ClientBase) => Promise<void>,
): Promise<Workload> {
  const name = `butler_search_bench_${randomUUID().slice(0, 8)}`
  const at = (database: string): string => Object.assign(new URL(original), { pathname: database }).href
  const admin = new pg.Client(at('postgres'))
  await admin.connect()
  defer(() => admin.end())
  const template = fill ? '' : ` TEMPLATE ${identifier(decodeURIComponent(new URL(original).pathname.slice(1)))}`
  await admin.query(`CREATE DATABASE ${name}${template}`).catch((error: unknown) => {
    throw new ConfigError(
      `The benchmark works on a copy, which takes CREATEDB and an idle database: ${messageOf(error)}`,
    )
  })
  defer(() => admin.query(`DROP DATABASE ${name} WITH (FORCE)`))

  const url = at(name)
  const pool = new pg.Pool({ connectionString: url }).on('error', () => {})
  defer(() => pool.end())
  if (fill) {
    const client = await pool.connect()
    await fill(client).finally(() => client.release())
  }
  await pool.query('VACUUM ANALYZE')

  const env = { ...process.env, DATABASE_URL: url, BUTLER_SEARCH_INDEX_DIR: scratchFolder(defer) }
  const engine = new Service(loadConfig({ ...config, env }), terminalLogger, { files: 'existing' })
  defer(() => engine.close())
  const tables: Workload['tables'] = []
  for (const { postgres, category, butler } of engine.installation.sources()) {
    if (!postgres) continue
    if (
      !postgres.server.connection.url.startsWith(url.replace(/\?.*/, '')) ||
      postgres.server.database.address.name !== name
    ) {
      throw new ConfigError('The benchmark takes sources that are all in the database of DATABASE_URL')
    }
    for (const description of (await postgres.describe()).descriptions) tables.push({ category, butler, description })
  }
  return { url, config: { ...config, env }, engine, pool, tables }
}

export function scratchFolder(defer: Defer): string {
  const folder = mkdtempSync(join(tmpdir(), 'butler-search-bench-'))
  defer(() => rmSync(folder, { recursive: true }))
  return folder
}

/** Writes a settings file, and gives its path. */
export function settingsFile(settings: object, defer: Defer): string {
  const path = join(scratchFolder(defer), 'butler-search.toml')
  writeFileSync(path, stringify(settings))
  return path
}

/** The searched columns, as text. */
export function textColumns(part: TableDescription | ChildDescription): string[] {
  const texts = 'title' in part ? textsOf(part) : part.fields
  const names = texts
    .flatMap(leavesOf)
    .filter(leaf => leaf.kind !== 'lookup')
    .map(leaf => leaf.column)
  return [...new Set(names)].map(name => `(${identifier(name)}::text)`)
}

/** The rivals' queries take a key of one column. */
export function keyColumn(key: string | string[]): string {
  if (typeof key !== 'string')
    throw new ConfigError(`The benchmark takes no key of several columns, such as ${key.join(', ')}`)
  return identifier(key)
}
