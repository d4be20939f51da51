// What an application would write by itself. These are timed as SQL alone, with no HTTP and no excerpts.
import type { ChildDescription, TableDescription } from '../postgres/description.ts'
import { identifier, qualified } from '../postgres/sql.ts'
import { type Contestant, timed } from './measure.ts'
import { textColumns, type Workload } from './workload.ts'

export function containing(query: string): string {
  return `%${query.replace(/[\\%_]/g, '\\$&')}%`
}

export function plainIlike({ pool, tables }: Workload): Contestant {
  const where = (part: TableDescription | ChildDescription, more: string[] = []): string =>
    `(${[...textColumns(part).map(column => `${column} ILIKE $1`), ...more].join(' OR ')}) AND (${part.where ?? 'true'}\n)`
  const statements = tables.map(({ description: table }) => {
    const children = (table.children ?? []).map(
      child =>
        `${identifier(table.id)} IN (SELECT ${identifier(child.parent)} FROM ${qualified(child.table)} WHERE ${where(child)})`,
    )
    return `SELECT ${identifier(table.id)}, ${textColumns(table).join(', ')} FROM ${qualified(table.table)}
      WHERE ${where(table, children)} ORDER BY ${identifier(table.time ?? table.id)} DESC LIMIT 5`
  })
  return { name: 'ILIKE', ask: query => Promise.all(statements.map(text => pool.query(text, [containing(query)]))) }
}

/** The same statements, with a trigram index on each column and one on time. */
export async function withTrigrams(workload: Workload): Promise<Contestant & { remove(): Promise<void> }> {
  const { pool, tables } = workload
  const parts = tables.flatMap(({ description }) => [description, ...(description.children ?? [])])
  const indexes = parts.flatMap(part =>
    [
      ...textColumns(part).map(column => `USING gin (${column} gin_trgm_ops)`),
      ...(part.time ? [`(${identifier(part.time)})`] : []),
    ].map(definition => ({ ...part.table, definition })),
  )
  await pool.query('CREATE EXTENSION IF NOT EXISTS pg_trgm')
  const milliseconds = await timed(async () => {
    for (const [n, index] of indexes.entries()) {
      // A column whose text is not immutable, such as an array, cannot have one.
      await pool.query(`CREATE INDEX bench_trigrams_${n} ON ${qualified(index)} ${index.definition}`).catch(() => {})
    }
  })
  await pool.query('ANALYZE')
  return {
    ...plainIlike(workload),
    name: 'pg_trgm',
    prepared: { seconds: milliseconds / 1000, bytes: await indexBytes(workload, 'bench_trigrams_') },
    async remove() {
      for (const [n, { schema }] of indexes.entries())
        await pool.query(`DROP INDEX IF EXISTS ${identifier(schema)}.bench_trigrams_${n}`)
    },
  }
}

export async function indexBytes({ pool }: Workload, prefix: string): Promise<number> {
  const { rows } = await pool.query<{ bytes: string }>(
    `
    SELECT sum(pg_total_relation_size(oid)) AS bytes FROM pg_class
    WHERE starts_with(coalesce(pg_partition_root(oid), oid)::regclass::text, $1) OR starts_with(relname, $1)
      OR relkind = 'r' AND relnamespace::regnamespace::text || '_' = $1`,
    [prefix],
  )
  return Number(rows[0]?.bytes)
}

/** The mean milliseconds of an INSERT of one row into the largest table, with values that it holds already. */
export async function insertCost({ pool, tables }: Workload): Promise<number> {
  const ROWS = 300
  const client = await pool.connect()
  try {
    const {
      rows: [largest],
    } = await client.query<{ name: string }>(
      'SELECT name FROM unnest($1::text[]) AS name ORDER BY pg_table_size(name) DESC, name LIMIT 1',
      [tables.map(({ description }) => qualified(description.table))],
    )
    // The rows go out and in again, so that no key is taken twice; the setting holds off foreign keys and triggers.
    await client.query(`BEGIN; SET LOCAL session_replication_role = replica;
      CREATE TEMPORARY TABLE taken ON COMMIT DROP AS
      WITH gone AS (DELETE FROM ${largest?.name} WHERE ctid IN (SELECT ctid FROM ${largest?.name} LIMIT ${ROWS}) RETURNING *)
      SELECT * FROM gone`)
    const { rows } = await client.query<{ place: string }>('SELECT ctid::text AS place FROM taken')
    const insert = `INSERT INTO ${largest?.name} OVERRIDING SYSTEM VALUE SELECT * FROM taken WHERE ctid = $1`
    return (
      (await timed(async () => {
        for (const { place } of rows) await client.query(insert, [place])
      })) / rows.length
    )
  } catch {
    // It takes a superuser, and a table with no generated column.
    return Number.NaN
  } finally {
    await client.query('ROLLBACK')
    client.release()
    await pool.query('VACUUM')
  }
}
