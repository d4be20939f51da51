// What a database holds of ours, and what this role may do there.
import type { Database } from '../database.ts'
import type { TableName } from '../description.ts'
import { qualified } from '../sql.ts'
import { SCHEMA, WORD_LISTS } from './functions.ts'
import { INDEX_PREFIX } from './plan.ts'

export interface OwnIndex extends TableName {
  table: string
  valid: boolean
  partitioned: boolean
  /** For a partition's index, the name of the whole table's that it is part of. */
  root: string | null
}

export interface IndexState {
  utf8: boolean
  hasSchema: boolean
  mayCreateFunctions: boolean
  hasWordLists: boolean
  functions: string[]
  indexes: OwnIndex[]
}

/** A table, or one of its partitions at any depth. */
export interface TablePart extends TableName {
  parent: TableName | null
  partitioned: boolean
  /** This role may make an index on it. */
  owned: boolean
  bytes: number
}

const STATE = `
  SELECT getdatabaseencoding() = 'UTF8' AS utf8, own.oid IS NOT NULL AS "hasSchema",
    coalesce(has_schema_privilege(own.oid, 'CREATE'), has_database_privilege(current_database(), 'CREATE'))
      AS "mayCreateFunctions",
    EXISTS (SELECT FROM pg_class WHERE relnamespace = own.oid AND relname = '${WORD_LISTS.name}') AS "hasWordLists",
    ARRAY(SELECT '${SCHEMA}.' || proname FROM pg_proc WHERE pronamespace = own.oid) AS functions, (
      SELECT coalesce(json_agg(json_build_object(
        'schema', n.nspname, 'name', x.relname, 'table', t.relname, 'valid', i.indisvalid, 'partitioned', x.relkind = 'I',
        'root', (SELECT relname FROM pg_class WHERE oid = pg_partition_root(x.oid) AND x.relispartition))), '[]')
      FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_class t ON t.oid = i.indrelid
      JOIN pg_namespace n ON n.oid = x.relnamespace
      -- PostgreSQL names the copies that it makes for new partitions and for CREATE TABLE LIKE.
      WHERE (SELECT relname FROM pg_class WHERE oid = coalesce(pg_partition_root(x.oid), x.oid))
          ~ '^${INDEX_PREFIX}.*_[0-9a-f]{12}(_ccnew|_ccold)?$'
        OR x.oid IN (SELECT objid FROM pg_depend JOIN pg_proc p ON p.oid = refobjid
          WHERE classid = 'pg_class'::regclass AND refclassid = 'pg_proc'::regclass AND p.pronamespace = own.oid)
    ) AS indexes
  FROM (SELECT to_regnamespace('${SCHEMA}')::oid) AS own(oid)`

const PARTS = `
  SELECT n.nspname AS schema, c.relname AS name, c.relkind = 'p' AS partitioned, c.relpages * 8192::float8 AS bytes,
    pg_has_role(c.relowner, 'USAGE') AND has_schema_privilege(n.oid, 'CREATE') AS owned,
    (SELECT json_build_object('schema', pn.nspname, 'name', p.relname)
      FROM pg_class p JOIN pg_namespace pn ON pn.oid = p.relnamespace WHERE p.oid = part.parent) AS parent
  FROM (
    SELECT $1::regclass, NULL::regclass, 0
    UNION ALL SELECT relid, parentrelid, level FROM pg_partition_tree($1::regclass) WHERE level > 0
  ) AS part(oid, parent, level)
  JOIN pg_class c ON c.oid = part.oid JOIN pg_namespace n ON n.oid = c.relnamespace
  ORDER BY part.level, c.relname`

export async function readIndexState(database: Database): Promise<IndexState> {
  return (await database.read<IndexState>({ text: STATE }))[0] as IndexState
}

/** The table itself first, and every parent before its partitions. */
export function readParts(database: Database, table: TableName): Promise<TablePart[]> {
  return database.read<TablePart>({ text: PARTS, values: [qualified(table)] })
}

/** How far a build has come, in PostgreSQL's words. */
export async function readProgress(database: Database, index: string): Promise<string | undefined> {
  const [row] = await database.read<{ progress: string }>({
    text: `SELECT phase || CASE WHEN phase LIKE 'waiting%' THEN ''
        ELSE coalesce(', ' || 100 * blocks_done / nullif(blocks_total, 0) || '%', '') END AS progress
      FROM pg_stat_progress_create_index JOIN pg_class ON oid = index_relid
      WHERE datname = current_database() AND relname = $1`,
    values: [index],
  })
  return row?.progress
}
