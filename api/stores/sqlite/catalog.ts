import type { Call } from '../../core/call.ts'
import type { Catalog, Reference, TableName } from '../../core/description.ts'
import { StaleTable } from '../../core/errors.ts'
import type { ValueKind } from '../../core/survey.ts'
import type { SqliteFile } from './file.ts'

export interface Column {
  name: string
  /** SQLite holds no column to a type, so this is what its declaration suggests. */
  kind: ValueKind
  isRequired: boolean
  mayHoldUuids: boolean
}

export interface CatalogTable {
  name: string
  columns: Column[]
  primaryKey: string[]
  references: Reference[]
  isView: boolean
  /** A view that may ask for the time or for chance, and whose rows can change with no commit. */
  isVolatile: boolean
  hasRowid: boolean
  /** The SQL that made it. */
  definition: string
}

/** By a column's declared type; the first that fits. */
const KINDS: [RegExp, ValueKind][] = [
  [/json/i, 'json'],
  [/bool/i, 'boolean'],
  [/uuid|guid/i, 'uuid'],
  [/datetime|timestamp/i, 'timestamp'],
  [/^date$/i, 'date'],
  [/int/i, 'integer'],
  [/char|clob|text|^$/i, 'text'],
  [/real|floa|doub|dec|num/i, 'decimal'],
  [/blob|binary/i, 'binary'],
]
/** How UUIDs are declared where there is no type for them. Django's are char(32). */
const UUID_STAND_IN = /^char\s*\(\s*3[26]\s*\)|blob|binary/i
/** How Django and others declare a column of JSON, whose secrets have to be hidden. */
const JSON_CHECK = /json_valid\s*\(\s*(?:"((?:[^"]|"")+)"|[`[]?([^\s`\],)]+))/gi

/** A view can read another, so these count in any view of the file. */
const VOLATILE = ["''now''", 'current_date', 'current_time', 'random', 'unixepoch()', 'julianday()', 'date()', 'time()']

const TABLE = `
  SELECT name, type = 'view', type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%' AND EXISTS (
      SELECT 1 FROM pragma_index_list(own.name) WHERE origin = 'pk'
        AND NOT EXISTS (SELECT 1 FROM pragma_index_xinfo(pragma_index_list.name) WHERE cid = -1)), sql,
    (SELECT json_group_array(json_array(name, type, "notnull", pk)) FROM pragma_table_xinfo(own.name) WHERE hidden <> 1),
    (SELECT json_group_array(json_array(id, "table", "from", coalesce(
        (SELECT name FROM pragma_table_info(fk."table") WHERE iif(fk."to" IS NULL, pk = fk.seq + 1, lower(name) = lower(fk."to"))), '')))
      FROM pragma_foreign_key_list(own.name) AS fk),
    EXISTS (SELECT 1 FROM sqlite_schema WHERE type = 'view' AND (${VOLATILE.map(word => `sql LIKE '%${word}%'`).join(' OR ')}))
  FROM sqlite_schema AS own WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE`

/** Some of a file's tables. A file has no schemas, so the one in a table's name is passed over. */
export class SqliteCatalog implements Catalog {
  constructor(readonly tables: CatalogTable[]) {}

  find({ name }: TableName): CatalogTable | undefined {
    return this.tables.find(table => table.name.toLowerCase() === name.toLowerCase())
  }

  existing(table: TableName, names: string[]): string[] {
    return names.filter(name => this.find(table)?.columns.some(column => column.name === name))
  }

  has(table: TableName, ...columns: string[]): boolean {
    return this.find(table) !== undefined && this.existing(table, columns).length === columns.length
  }

  isReadable(table: TableName): boolean {
    return this.has(table)
  }

  references(table: TableName): Reference[] {
    return this.table(table).references
  }

  table(name: TableName): CatalogTable {
    const table = this.find(name)
    if (!table)
      throw new StaleTable('missing', `there is no table or view ${name.name}`, { fix: 'check the file and the name.' })
    return table
  }

  column(table: TableName, name: string): Column {
    const { columns } = this.table(table)
    const column = columns.find(own => own.name === name)
    if (column) return column
    const expected = columns.map(own => own.name).join(', ')
    throw new StaleTable('missing', `${table.name} has no column "${name}"; expected one of ${expected}`)
  }
}

export async function readTable(file: SqliteFile, wanted: string, call: Call): Promise<CatalogTable | undefined> {
  const [found] = await file.read<[string, number, number, string, string, string, number]>(TABLE, [wanted], call)
  if (!found) return undefined
  const [name, isView, isWithoutRowid, sql, , , hasVolatileView] = found
  const columns: [name: string, type: string, notNull: number, placeInKey: number][] = JSON.parse(found[4])
  const keys: [id: number, table: string, column: string, key: string][] = JSON.parse(found[5])
  const checkedAsJson = [...sql.matchAll(JSON_CHECK)].map(([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare)
  const kindOf = (column: string, type: string): ValueKind =>
    checkedAsJson.includes(column) ? 'json' : (KINDS.find(([pattern]) => pattern.test(type))?.[1] ?? 'other')
  return {
    name,
    columns: columns.map(([own, type, notNull]) => ({
      name: own,
      kind: kindOf(own, type),
      isRequired: notNull === 1,
      mayHoldUuids: UUID_STAND_IN.test(type),
    })),
    primaryKey: columns
      .filter(column => column[3] > 0)
      .sort((a, b) => a[3] - b[3])
      .map(([own]) => own),
    references: [...new Set(keys.map(([id]) => id))].map(id => {
      const parts = keys.filter(key => key[0] === id)
      const table = { schema: 'main', name: parts[0]?.[1] ?? '' }
      return { columns: parts.map(part => part[2]), table, key: parts.map(part => part[3]) }
    }),
    isView: isView === 1,
    isVolatile: isView === 1 && hasVolatileView === 1,
    definition: sql,
    hasRowid: !isView && !isWithoutRowid,
  }
}
