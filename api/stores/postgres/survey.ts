// What `init` asks a database.
import { type Column, readCatalog } from './catalog.ts'
import type { Database } from './database.ts'
import type { TableName } from '../../core/description.ts'
import { identifier, qualified } from './sql.ts'

export interface SurveyedTable extends TableName {
  columns: Column[]
  /** A column that identifies a row by itself. */
  key: string | null
  isView: boolean
  readable: boolean
}

// Partitions are searched through their parent, and an extension's tables are not the application's.
const TABLES = `
  SELECT n.nspname AS schema, c.relname AS name, c.relkind IN ('v', 'm') AS "isView",
    has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT') AS readable,
    (SELECT a.attname FROM pg_catalog.pg_index i
      JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY(i.indkey)
      WHERE i.indrelid = c.oid AND i.indisunique AND i.indpred IS NULL AND a.attnotnull
        -- A partitioned table's key has to include the partition column, which adds nothing to its id.
        AND (i.indnatts = 1 OR (c.relkind = 'p' AND i.indisprimary AND a.attname = 'id'))
      ORDER BY i.indisprimary DESC, a.attnum LIMIT 1) AS key
  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d
      WHERE d.classid = 'pg_catalog.pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
  ORDER BY n.nspname, c.relname`

export async function surveyTables(database: Database): Promise<SurveyedTable[]> {
  const tables = await database.read<Omit<SurveyedTable, 'columns'>>({ text: TABLES })
  const catalog = await readCatalog(database, tables)
  return tables.map(table => ({ ...table, columns: catalog.find(table)?.columns ?? [] }))
}

const SAMPLE = { rows: 100, longestValue: 50_000 }

/** Each column's values in a few rows. A table that is locked or refuses gives none. */
export async function sampleValues(database: Database, table: TableName, columns: string[]): Promise<string[][]> {
  const values = columns.map(name => `left(${identifier(name)}::text, ${SAMPLE.longestValue})`)
  const text = `SELECT ${values.join(', ')} FROM ${qualified(table)} LIMIT ${SAMPLE.rows}`
  const { results } = await database.transaction<(string | null)[]>([{ text, rowMode: 'array' }], database.ownCall(), {
    lock_timeout: '1000',
  })
  return columns.map((_, place) => (results[0] ?? []).flatMap(row => row[place] ?? []))
}

export interface DjangoModel {
  app: string
  model: string
}

export function readDjangoModels(database: Database, contentTypes: TableName): Promise<DjangoModel[]> {
  return database.read<DjangoModel>({ text: `SELECT app_label AS app, model FROM ${qualified(contentTypes)}` })
}
