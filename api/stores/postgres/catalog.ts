import { isDeepStrictEqual } from 'node:util'
import type { Catalog, Reference, TableName } from '../../core/description.ts'
import { StaleTable } from '../../core/errors.ts'
import type { Database } from './database.ts'
import { HAS_VOLATILE_POLICY, IS_PLAIN_VIEW } from './policy-sql.ts'

export type ColumnType =
  'text' | 'json' | 'jsonb' | 'array' | 'integer' | 'uuid' | 'timestamptz' | 'timestamp' | 'date' | 'other'

export const TIME_TYPES: ColumnType[] = ['timestamptz', 'timestamp', 'date']

export interface Column {
  name: string
  type: ColumnType
  /** Its type as a cast names it, and the function that prints it, which a domain shares with its base type. */
  typeName: string
  printer: string
  /** An enum's, in their order. */
  labels: string[] | null
  notNull: boolean
  /** By the role that logs in. */
  isReadable: boolean
  /** It is `json` or an array of that, which is kept as it was written, with any spacing and escapes. */
  isRawJson: boolean
  /** Changes when its text can change with no new version of any row: another column or type, or a renamed enum label. */
  signature: string
}

export interface CatalogTable extends TableName {
  oid: string
  columns: Column[]
  references: Reference[]
  primaryKey: string[]
  /** Its rows are all kept by this server's own tables, and so have an `xmin` that its snapshots tell of. */
  isLocal: boolean
  /** That, or a view of such tables that depends on neither the time nor the caller. */
  isPlain: boolean
  /** Changes when it is rewritten or truncated, and when a partition comes or goes. */
  storage: string
  /** Down to a power of two, so that the catalog stays the same while the table grows. */
  estimatedRows: number
  /** What the role that logs in may select. */
  access: 'all' | 'some columns' | 'none'
  hasColumnGrants: boolean
  /** Row-level security applies to that role; it may apply to some other. */
  isRestricted: boolean
  hasPolicies: boolean
  /** A policy can show a caller other rows with no commit. */
  hasVolatilePolicy: boolean
}

interface Contents {
  database: string
  serverStart: string
  encoding: string
  tables: CatalogTable[]
}

/** How long a migration can go unnoticed by what reads no index, such as a preview. */
const MAX_AGE_MS = 10_000

const INNER_TYPES = `
  WITH RECURSIVE inner_type(oid) AS (SELECT t.oid UNION SELECT coalesce(nullif(typbasetype, 0), typelem)
    FROM pg_catalog.pg_type JOIN inner_type USING (oid))`

// A domain shares its base type's output function and category, so those tell the type at any depth.
const COLUMNS = `
  SELECT coalesce(json_agg(json_build_object('name', a.attname, 'notNull', a.attnotnull,
    'isReadable', has_column_privilege(c.oid, a.attnum, 'SELECT'),
    'typeName', format_type(t.oid, -1), 'printer', t.typoutput::text,
    'labels', CASE WHEN t.typcategory = 'E' THEN (${INNER_TYPES}
      SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid IN (TABLE inner_type)) END,
    'isRawJson', coalesce(e.typoutput, t.typoutput)::text = 'json_out',
    'type', CASE
      WHEN t.typcategory = 'S' THEN 'text'
      WHEN t.typcategory = 'A' THEN 'array'
      WHEN t.typoutput::text IN ('int2out', 'int4out', 'int8out') THEN 'integer'
      WHEN t.typoutput::text IN ('json_out', 'jsonb_out', 'uuid_out', 'timestamptz_out', 'timestamp_out', 'date_out')
        THEN split_part(t.typoutput::text, '_', 1)
      ELSE 'other' END,
    'signature', concat_ws(' ', a.attnum, a.atttypid,
      CASE WHEN 'E' IN (t.typcategory, e.typcategory) THEN (${INNER_TYPES}
        SELECT hashtext(string_agg(enumlabel, ' ' ORDER BY pg_enum.oid)) FROM pg_catalog.pg_enum WHERE enumtypid IN (TABLE inner_type)) END,
      CASE WHEN a.attgenerated = 'v' THEN (
        SELECT hashtext(adbin::text) FROM pg_catalog.pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum) END)
  ) ORDER BY a.attnum), '[]')
  FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
  LEFT JOIN pg_catalog.pg_type e ON t.typcategory = 'A'
    AND e.oid = coalesce(nullif(t.typelem, 0), (SELECT typelem FROM pg_catalog.pg_type WHERE oid = t.typbasetype))
  WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped`

const namesOf = (table: string, numbers: string): string => `(
  SELECT json_agg(attname ORDER BY array_position(${numbers}, attnum)) FROM pg_catalog.pg_attribute
  WHERE attrelid = ${table} AND attnum = ANY(${numbers}))`

// A key to a partitioned table is there once more for each partition, with the first as its parent.
const REFERENCES = `
  SELECT coalesce(json_agg(json_build_object('columns', ${namesOf('k.conrelid', 'k.conkey')},
    'table', json_build_object('schema', (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = r.relnamespace), 'name', r.relname),
    'key', ${namesOf('k.confrelid', 'k.confkey')}) ORDER BY k.conname), '[]')
  FROM pg_catalog.pg_constraint k JOIN pg_catalog.pg_class r ON r.oid = k.confrelid
  WHERE k.conrelid = c.oid AND k.contype = 'f' AND NOT (r.relispartition AND k.conparentid <> 0)`

// pg_partition_tree would wait for locks.
const PARTITIONS = `
  WITH RECURSIVE part(oid) AS (SELECT c.oid WHERE c.relhassubclass UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN part ON inhparent = part.oid)
  SELECT bool_or(relkind = 'f') AS has_foreign, sum(hashoid(relfilenode)) AS files,
    sum(reltuples) FILTER (WHERE relkind = 'r') AS rows FROM part JOIN pg_catalog.pg_class USING (oid)`

// Its coordinator's snapshot may stand still while a worker commits.
const HAS_CITUS = `EXISTS (SELECT FROM pg_catalog.pg_extension WHERE extname = 'citus')`

// pg_catalog, because information_schema hides what the role may not read, and denied would look like absent.
const CONTENTS = `
  SELECT (SELECT oid::text FROM pg_catalog.pg_database WHERE datname = current_database()) AS database,
    date_part('epoch', pg_postmaster_start_time())::text AS "serverStart",
    getdatabaseencoding() AS encoding, coalesce(json_agg(found ORDER BY schema, name), '[]') AS tables
  FROM (
    SELECT n.nspname AS schema, c.relname AS name, c.oid::text, (${COLUMNS}) AS columns, (${REFERENCES}) AS "references",
      local.it AS "isLocal", local.it OR CASE WHEN c.relkind = 'v' THEN NOT ${HAS_CITUS} AND ${IS_PLAIN_VIEW} ELSE false END AS "isPlain",
      concat_ws(' ', c.relfilenode, parts.files) AS storage, 2 ^ floor(log(2, greatest(coalesce(parts.rows, c.reltuples), 1)::numeric))::float8 AS "estimatedRows",
      coalesce((SELECT ${namesOf('c.oid', 'conkey')} FROM pg_catalog.pg_constraint WHERE conrelid = c.oid AND contype = 'p'), '[]') AS "primaryKey",
      EXISTS (SELECT FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL) AS "hasColumnGrants",
      CASE WHEN has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE') THEN 'all'
        WHEN has_any_column_privilege(c.oid, 'SELECT') THEN 'some columns' ELSE 'none' END AS access,
      row_security_active(c.oid) AS "isRestricted", c.relrowsecurity AS "hasPolicies",
      ${HAS_VOLATILE_POLICY} AS "hasVolatilePolicy"
    FROM unnest($1::name[], $2::name[]) AS wanted(schema, name)
    JOIN pg_catalog.pg_namespace n ON n.nspname = wanted.schema
    JOIN pg_catalog.pg_class c ON c.relnamespace = n.oid AND c.relname = wanted.name, LATERAL (${PARTITIONS}) AS parts,
      LATERAL (SELECT c.relkind IN ('r', 'm', 'p') AND parts.has_foreign IS NOT TRUE AND NOT ${HAS_CITUS}) AS local(it)
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')
  ) AS found`

/** The tables and columns of one database at one moment. */
export class PostgresCatalog implements Catalog {
  readonly #tables: Map<string, CatalogTable>

  constructor(readonly contents: Contents) {
    this.#tables = new Map(contents.tables.map(table => [keyOf(table), table]))
  }

  find(table: TableName): CatalogTable | undefined {
    return this.#tables.get(keyOf(table))
  }

  existing(table: TableName, names: string[]): string[] {
    return names.filter(name => this.find(table)?.columns.some(column => column.name === name))
  }

  has(table: TableName, ...columns: string[]): boolean {
    return this.find(table) !== undefined && this.existing(table, columns).length === columns.length
  }

  isReadable(table: TableName): boolean {
    return (this.find(table)?.access ?? 'none') !== 'none'
  }

  references(table: TableName): Reference[] {
    return this.table(table).references
  }

  table(name: TableName): CatalogTable {
    const table = this.find(name)
    if (!table) throw new StaleTable('missing', `there is no table or view ${name.schema}.${name.name}`)
    return table
  }

  column(table: TableName, name: string): Column {
    const { columns } = this.table(table)
    const column = columns.find(column => column.name === name)
    if (column) return column
    const expected = columns.map(column => column.name).join(', ')
    throw new StaleTable(
      'missing',
      `${table.schema}.${table.name} has no column "${name}"; expected one of ${expected}`,
    )
  }
}

/** Keeps a recent catalog of the tables that sources have asked about. */
export class CatalogCache {
  /** The last that was read. An unchanged catalog stays the same object, and so keeps what was compiled for it. */
  known: PostgresCatalog | undefined
  readonly #wanted = new Map<string, TableName>()
  #latest: { catalog: Promise<PostgresCatalog>; readAt: number; isSent: boolean } | undefined

  constructor(private readonly database: Database) {}

  get(tables: TableName[] = []): Promise<PostgresCatalog> {
    const before = this.#wanted.size
    for (const table of tables) this.#wanted.set(keyOf(table), table)
    const latest = this.#latest
    const lacksTables = latest?.isSent && this.#wanted.size > before
    if (latest && Date.now() - latest.readAt < MAX_AGE_MS && !lacksTables) return latest.catalog

    const next = {
      readAt: Date.now(),
      isSent: false,
      // A tick later, so that one statement serves all the sources of a search.
      catalog: new Promise(resolve => process.nextTick(resolve)).then(() => {
        next.isSent = true
        return this.#read()
      }),
    }
    this.#latest = next
    next.catalog.catch(() => this.forget())
    return next.catalog
  }

  /** The next `get` is answered by a statement that is sent after this. */
  forget(): void {
    if (this.#latest?.isSent) this.#latest = undefined
  }

  async #read(): Promise<PostgresCatalog> {
    const catalog = await readCatalog(this.database, [...this.#wanted.values()])
    if (!this.known || !isDeepStrictEqual(catalog.contents, this.known.contents)) this.known = catalog
    return this.known
  }
}

export async function readCatalog(database: Database, tables: TableName[]): Promise<PostgresCatalog> {
  const values = [tables.map(table => table.schema), tables.map(table => table.name)]
  const [contents] = await database.read<Contents>({ name: 'catalog', text: CONTENTS, values }, undefined, {
    plan_cache_mode: 'force_generic_plan',
    // The planner would read all of pg_type for each table.
    enable_seqscan: 'off',
  })
  return new PostgresCatalog(contents as Contents)
}

function keyOf({ schema, name }: TableName): string {
  return `${schema}\0${name}`
}
