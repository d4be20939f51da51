// A scratch copy of a database: the benchmark builds indexes and inserts rows, and must do neither to the original.
import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { type ConfigOptions, loadConfig } from '../config/load.ts'
import { ConfigError, messageOf } from '../errors.ts'
import { bodyOf, type ChildDescription, leavesOf, type TableDescription } from '../postgres/description.ts'
import { whyUnindexed } from '../postgres/indexes/plan.ts'
import { identifier } from '../postgres/sql.ts'
import { Engine } from '../search/engine.ts'
import { TableSource } from '../sources/table-source.ts'

export interface Workload {
  url: string
  config: ConfigOptions
  engine: Engine
  pool: pg.Pool
  tables: { category: string; description: TableDescription; hasTerms: boolean }[]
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

  const engine = new Engine(loadConfig({ ...config, env: { ...process.env, DATABASE_URL: url } }), console)
  defer(() => engine.close())
  const sources = engine.installation.inventory().sources.filter(source => source instanceof TableSource)
  if (sources.some(source => source.open.connection.url !== url || source.open.database.address.name !== name)) {
    throw new ConfigError('The benchmark takes sources that are all in the database of DATABASE_URL')
  }
  const tables = await Promise.all(
    sources.map(async source => {
      const { descriptions, catalog } = await source.describe()
      return descriptions.map(description => ({
        category: source.category,
        description,
        hasTerms: !whyUnindexed(description, catalog, source.open.text, 'stems'),
      }))
    }),
  )
  return { url, config, engine, pool, tables: tables.flat() }
}

/** The searched columns, as text. */
export function textColumns(part: TableDescription | ChildDescription): string[] {
  const texts = 'title' in part ? [part.title, ...bodyOf(part)] : part.fields
  const names = texts
    .flatMap(leavesOf)
    .filter(leaf => leaf.kind !== 'lookup')
    .map(leaf => leaf.column)
  return [...new Set(names)].map(name => `(${identifier(name)}::text)`)
}
