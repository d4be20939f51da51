// What `init` asks a database.
import type { Dialect, Sample, SurveyedTable, Surveyor } from '../../core/survey.ts'
import type { Database } from './database.ts'
import { identifier, literal, qualified } from './sql.ts'

// A domain shares its base type's output function and category, so those tell the type at any depth.
const COLUMNS = `
  SELECT coalesce(json_agg(json_build_object('name', a.attname, 'isRequired', a.attnotnull,
    'isReadable', has_schema_privilege(n.oid, 'USAGE') AND has_column_privilege(c.oid, a.attnum, 'SELECT'),
    'labels', (SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_catalog.pg_enum WHERE enumtypid IN (t.oid, t.typbasetype)),
    'kind', CASE
      WHEN t.typcategory = 'S' THEN 'text'
      WHEN t.typcategory = 'E' THEN 'enum'
      WHEN t.typcategory = 'B' THEN 'boolean'
      WHEN t.typcategory = 'A' AND e.typcategory IN ('S', 'E') THEN 'list'
      WHEN t.typoutput::text IN ('int2out', 'int4out', 'int8out') THEN 'integer'
      WHEN t.typcategory = 'N' THEN 'decimal'
      WHEN t.typoutput::text IN ('json_out', 'jsonb_out') THEN 'json'
      WHEN t.typoutput::text IN ('timestamptz_out', 'timestamp_out') THEN 'timestamp'
      WHEN t.typoutput::text = 'date_out' THEN 'date'
      WHEN t.typoutput::text = 'uuid_out' THEN 'uuid'
      WHEN t.typoutput::text = 'byteaout' THEN 'binary'
      ELSE 'other' END) ORDER BY a.attnum), '[]')
  FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
  LEFT JOIN pg_catalog.pg_type e
    ON e.oid = coalesce(nullif(t.typelem, 0), (SELECT typelem FROM pg_catalog.pg_type WHERE oid = t.typbasetype))
  WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped`

const UNIQUE_KEYS = `
  SELECT i.indexrelid, i.indisprimary, json_agg(a.attname ORDER BY part.place) AS columns
  FROM pg_catalog.pg_index i, unnest(i.indkey::int2[]) WITH ORDINALITY AS part(attnum, place)
  JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = part.attnum
  WHERE i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
    AND part.place <= i.indnkeyatts
  GROUP BY i.indexrelid, i.indisprimary`

const namesOf = (table: string, numbers: string): string => `(
  SELECT json_agg(attname ORDER BY array_position(${numbers}, attnum)) FROM pg_catalog.pg_attribute
  WHERE attrelid = ${table} AND attnum = ANY(${numbers}))`

const FOREIGN_KEYS = `
  SELECT coalesce(json_agg(json_build_object(
    'columns', ${namesOf('k.conrelid', 'k.conkey')}, 'keys', ${namesOf('k.confrelid', 'k.confkey')},
    'table', json_build_object('schema', space.nspname, 'name', target.relname)) ORDER BY k.conname), '[]')
  FROM pg_catalog.pg_constraint k
  JOIN pg_catalog.pg_class target ON target.oid = k.confrelid
  JOIN pg_catalog.pg_namespace space ON space.oid = target.relnamespace
  WHERE k.conrelid = c.oid AND k.contype = 'f' AND k.conparentid = 0`

// The planner's figures, with those of any partitions. pg_relation_size and pg_partition_tree would wait for locks.
const SIZE = `
  WITH RECURSIVE part(oid) AS (SELECT c.oid UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN part ON inhparent = part.oid)
  SELECT nullif(sum(greatest(reltuples, pg_stat_get_live_tuples(oid))), 0)::float8 AS rows
  FROM part JOIN pg_catalog.pg_class USING (oid) WHERE relkind <> 'p'`

// Partitions are searched through their parent, and an extension's tables are not the application's.
const TABLES = `
  SELECT n.nspname AS schema, c.relname AS name, c.relkind IN ('v', 'm') AS "isView", c.relkind = 'p' AS "isPartitioned",
    row_security_active(c.oid) AS "isRestricted", (${COLUMNS}) AS columns, (${FOREIGN_KEYS}) AS "foreignKeys",
    (${SIZE}) AS "rowCount", keys.*
  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace, LATERAL (
    SELECT coalesce(json_agg(columns) FILTER (WHERE indisprimary) -> 0, '[]') AS "primaryKey",
      coalesce(json_agg(columns ORDER BY indexrelid) FILTER (WHERE NOT indisprimary), '[]') AS "uniqueKeys"
    FROM (${UNIQUE_KEYS}) AS found) AS keys
  WHERE c.relkind IN ('r', 'p', 'v', 'm') AND NOT c.relispartition
    AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
    AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d
      WHERE d.classid = 'pg_catalog.pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
  ORDER BY n.nspname, c.relname`

type TableRow = SurveyedTable & { isPartitioned: boolean; isRestricted: boolean }

const LONGEST_VALUE = 50_000
const SAMPLE_LIMITS = { lock_timeout: '200', statement_timeout: '2000' }
/** From so many times the rows that are wanted, a table is sampled by pages. */
const LARGE = 100

const DIALECT: Dialect = {
  table: qualified,
  name: identifier,
  text: literal,
  whereSet({ name, kind }, isSet) {
    const column = identifier(name)
    if (kind === 'boolean') return `${column} ${isSet ? 'IS TRUE' : 'IS NOT TRUE'}`
    if (kind === 'integer' || kind === 'decimal') return `coalesce(${column}, 0) ${isSet ? '<>' : '='} 0`
    if (['date', 'timestamp', 'uuid'].includes(kind)) return `${column} ${isSet ? 'IS NOT NULL' : 'IS NULL'}`
    return `lower(coalesce(CAST(${column} AS text), '')) ${isSet ? 'NOT IN' : 'IN'} ('', '0', 'f', 'false', 'n', 'no')`
  },
}

export class PostgresSurveyor implements Surveyor {
  readonly dialect = DIALECT
  /** Tables of which a policy may hide rows. */
  readonly #restricted = new Set<string>()

  constructor(private readonly database: Database) {}

  async tables(): Promise<SurveyedTable[]> {
    const rows = await this.database.read<TableRow>({ text: TABLES })
    return rows.map(({ isPartitioned, isRestricted, ...table }) => {
      if (isRestricted) this.#restricted.add(qualified(table))
      // A partitioned table's key has to include the partition column, which adds nothing to its id.
      return isPartitioned && table.primaryKey.includes('id') ? { ...table, primaryKey: ['id'] } : table
    })
  }

  async sample(table: SurveyedTable, columns: string[], rows: number): Promise<Sample | undefined> {
    const values = columns.map(name => `left(${identifier(name)}::text, ${LONGEST_VALUE})`)
    // A LIMIT alone would read the whole table under a policy that hides most of it.
    const share = table.isView ? 1 : (LARGE * rows) / (table.rowCount ?? 1)
    const pages = share < 1 ? `TABLESAMPLE SYSTEM (${100 * share}) REPEATABLE (0)` : ''
    const text = `SELECT ${values.join(', ')} FROM ${qualified(table)} ${pages} LIMIT ${rows}`
    const { results } = await this.database.transaction<(string | null)[]>(
      [{ text, rowMode: 'array' }],
      this.database.ownCall(),
      SAMPLE_LIMITS,
    )
    const [found] = results
    const mayHaveMore = pages !== '' || this.#restricted.has(qualified(table))
    if (!found || (found.length === 0 && mayHaveMore)) return undefined
    return new Map(columns.map((name, place) => [name, found.map(row => row[place] ?? null)]))
  }

  async countFound(table: SurveyedTable, key: string, values: string[]): Promise<number | undefined> {
    const text = `SELECT count(*)::int AS found FROM ${qualified(table)} WHERE ${identifier(key)} = ANY($1)`
    const { results } = await this.database.transaction<{ found: number }>(
      [{ text, values: [values] }],
      this.database.ownCall(),
      SAMPLE_LIMITS,
    )
    return results[0]?.[0]?.found
  }
}
