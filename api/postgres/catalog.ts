import { isDeepStrictEqual } from 'node:util'
import { SourceError } from '../errors.ts'
import type { Database } from './database.ts'
import type { TableName } from './description.ts'
import type { Encoding } from './encoding.ts'
import { SCHEMA, WORD_LISTS } from './indexes/functions.ts'

export type ColumnType =
  'text' | 'json' | 'jsonb' | 'array' | 'integer' | 'uuid' | 'timestamptz' | 'timestamp' | 'date' | 'other'

export const TIME_TYPES: ColumnType[] = ['timestamptz', 'timestamp', 'date']

export interface Column {
  name: string
  type: ColumnType
  notNull: boolean
  /** Its text is the same in every session and after any change to its type, so an index may hold it. */
  printsAlike: boolean
}

export interface Table extends TableName {
  columns: Column[]
  /** Its rows are all kept by this server's own tables: no view, foreign table or old-style inheritance. */
  local: boolean
  /** The role that logs in may select from it. */
  readable: boolean
  /** Row-level security applies to this role. */
  guarded: boolean
  /** It may apply to some other role. */
  secured: boolean
  /** The valid indexes, each with the column that it can look rows up by and whether it keeps them in order. */
  indexes: { name: string; column: string | null; ordered: boolean }[]
}

/** How long a migration can go unnoticed. */
const MAX_AGE_MS = 10_000

// pg_catalog, because information_schema hides what the role may not read, and denied would look like absent.
// A domain shares its base type's output function, so that tells the type at any depth.
const TABLES = `
  SELECT n.nspname AS schema, c.relname AS name, (
    SELECT coalesce(json_agg(json_build_object('name', a.attname, 'notNull', a.attnotnull,
      'printsAlike', coalesce(e.typcategory, t.typcategory) = 'S' OR coalesce(e.typoutput, t.typoutput)::text IN
        ('int2out', 'int4out', 'int8out', 'numeric_out', 'uuid_out', 'boolout', 'json_out', 'jsonb_out'),
      'type', CASE
      WHEN t.typcategory = 'S' THEN 'text'
      WHEN t.typcategory = 'A' THEN 'array'
      WHEN t.typoutput::text IN ('int2out', 'int4out', 'int8out') THEN 'integer'
      WHEN t.typoutput::text IN ('json_out', 'jsonb_out', 'uuid_out', 'timestamptz_out', 'timestamp_out', 'date_out')
        THEN split_part(t.typoutput::text, '_', 1)
      ELSE 'other' END) ORDER BY a.attnum), '[]')
    FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
    LEFT JOIN pg_catalog.pg_type e ON e.oid = t.typelem AND t.typcategory = 'A'
    WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  ) AS columns,
  CASE c.relkind
    WHEN 'p' THEN NOT EXISTS (SELECT FROM pg_partition_tree(c.oid) AS part
      JOIN pg_catalog.pg_class leaf ON leaf.oid = part.relid WHERE leaf.relkind = 'f')
    ELSE c.relkind IN ('r', 'm') AND NOT c.relhassubclass END AS local,
  has_any_column_privilege(c.oid, 'SELECT') AS readable, row_security_active(c.oid) AS guarded, c.relrowsecurity AS secured, (
    SELECT coalesce(json_agg(json_build_object('name', x.relname, 'ordered', m.amname = 'btree', 'column', (
      SELECT attname FROM pg_catalog.pg_attribute
      WHERE attrelid = c.oid AND attnum = i.indkey[0] AND i.indpred IS NULL AND m.amname IN ('btree', 'hash')))), '[]')
    FROM pg_catalog.pg_index i JOIN pg_catalog.pg_class x ON x.oid = i.indexrelid JOIN pg_catalog.pg_am m ON m.oid = x.relam
    -- An index of ours is of no use to a role that may not name its function.
    WHERE i.indrelid = c.oid AND i.indisvalid AND (m.amname <> 'gin' OR has_schema_privilege(to_regnamespace('${SCHEMA}'), 'USAGE'))
  ) AS indexes
  FROM unnest($1::name[], $2::name[]) AS wanted(schema, name)
  JOIN pg_catalog.pg_namespace n ON n.nspname = wanted.schema
  JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.name
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')`

/** The tables and columns of one database at one moment. */
export class Catalog {
  readonly #tables: Map<string, Table>

  constructor(
    readonly tables: Table[],
    readonly encoding: Encoding,
  ) {
    this.#tables = new Map(tables.map(table => [keyOf(table), table]))
  }

  find(table: TableName): Table | undefined {
    return this.#tables.get(keyOf(table))
  }

  /** Those of `names` that the table has. */
  existing(table: TableName, names: string[]): string[] {
    return names.filter(name => this.find(table)?.columns.some(column => column.name === name))
  }

  has(table: TableName, ...columns: string[]): boolean {
    return this.find(table) !== undefined && this.existing(table, columns).length === columns.length
  }

  column(table: TableName, name: string): Column {
    const columns = this.find(table)?.columns
    if (!columns) throw new SourceError('missing', `there is no table or view ${table.schema}.${table.name}`)
    const column = columns.find(column => column.name === name)
    if (column) return column
    const expected = columns.map(column => column.name).join(', ')
    throw new SourceError(
      'missing',
      `${table.schema}.${table.name} has no column "${name}"; expected one of ${expected}`,
    )
  }
}

/** Keeps a recent catalog of the tables that sources have asked about. */
export class CatalogCache {
  readonly #wanted = new Map<string, TableName>([[keyOf(WORD_LISTS), WORD_LISTS]])
  #known: Catalog | undefined
  #latest: { catalog: Promise<Catalog>; readAt: number; sent: boolean } | undefined

  constructor(private readonly database: Database) {}

  get(tables: TableName[]): Promise<Catalog> {
    const known = this.#wanted.size
    for (const table of tables) this.#wanted.set(keyOf(table), table)
    const latest = this.#latest
    if (latest && Date.now() - latest.readAt < MAX_AGE_MS && !(latest.sent && this.#wanted.size > known)) {
      return latest.catalog
    }
    const next = {
      readAt: Date.now(),
      sent: false,
      // A tick later, so that one statement serves all the sources of a search.
      catalog: Promise.resolve().then(() => {
        next.sent = true
        return this.#read()
      }),
    }
    this.#latest = next
    next.catalog.catch(() => this.forget())
    return next.catalog
  }

  forget(): void {
    this.#latest = undefined
  }

  /** An unchanged catalog stays the same object, and so keeps the statements that were compiled for it. */
  async #read(): Promise<Catalog> {
    const catalog = await readCatalog(this.database, [...this.#wanted.values()])
    if (!this.#known || !isDeepStrictEqual(catalog.tables, this.#known.tables)) this.#known = catalog
    return this.#known
  }
}

export async function readCatalog(database: Database, tables: TableName[]): Promise<Catalog> {
  const values = [tables.map(table => table.schema), tables.map(table => table.name)]
  return new Catalog(await database.read<Table>({ name: 'catalog', text: TABLES, values }), database.encoding)
}

function keyOf({ schema, name }: TableName): string {
  return `${schema}\0${name}`
}
