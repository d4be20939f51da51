// What `init` asks a file.
import type { Dialect, Sample, SurveyedTable, Surveyor } from '../../core/survey.ts'
import { type CatalogTable, readTable } from './catalog.ts'
import type { SqliteFile } from './file.ts'
import { identifier, literal } from './sql.ts'

// Virtual tables, and the tables that hold their data, are search indexes and the like.
const TABLES = `
  SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'view') AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\'
  ORDER BY name`
const UNIQUE_KEYS = `
  SELECT (SELECT json_group_array(name) FROM pragma_index_info(own.name)) FROM pragma_index_list(?) AS own
  WHERE "unique" AND NOT partial AND origin <> 'pk'`

const LONGEST_VALUE = 50_000
/** Rows are counted no further, since a count reads them. */
const MOST_COUNTED = 100_000

const DIALECT: Dialect = {
  table: ({ name }) => identifier(name),
  name: identifier,
  text: literal,
  // Whatever its declared type, a column may hold any of these. Older Rails stores booleans as 't' and 'f'.
  whereSet: ({ name }, isSet) =>
    `lower(coalesce(${identifier(name)}, '')) ${isSet ? 'NOT IN' : 'IN'} ('', '0', '0.0', 'f', 'false', 'n', 'no')`,
}

export class SqliteSurveyor implements Surveyor {
  readonly dialect = DIALECT

  constructor(private readonly file: SqliteFile) {}

  async tables(): Promise<SurveyedTable[]> {
    const { file } = this
    const tables: CatalogTable[] = []
    for (const [name] of await file.read<[string]>(TABLES, [], file.ownCall())) {
      // A view whose table has been dropped has no columns to tell.
      const table = await readTable(file, name, file.ownCall()).catch(() => undefined)
      if (table) tables.push(table)
    }
    return Promise.all(tables.map(table => this.#survey(table, tables)))
  }

  async sample(table: SurveyedTable, columns: string[], rows: number): Promise<Sample | undefined> {
    const values = columns
      .map(identifier)
      .map(name => `iif(typeof(${name}) = 'blob', NULL, substr(${name}, 1, ${LONGEST_VALUE}))`)
    const text = `SELECT ${values.join(', ')} FROM ${identifier(table.name)} LIMIT ${rows}`
    const found = await this.file.read<(string | null)[]>(text, [], this.file.ownCall()).catch(() => undefined)
    return found && new Map(columns.map((name, place) => [name, found.map(row => row[place] ?? null)]))
  }

  async countFound(table: SurveyedTable, key: string, values: string[]): Promise<number | undefined> {
    const text = `SELECT count(*) FROM ${identifier(table.name)} WHERE ${identifier(key)} IN (${values.map(() => '?').join()})`
    const found = await this.file.read<[number]>(text, values, this.file.ownCall()).catch(() => undefined)
    return found?.[0]?.[0]
  }

  async #survey(
    { name, columns, primaryKey, references, isView }: CatalogTable,
    all: CatalogTable[],
  ): Promise<SurveyedTable> {
    const { file } = this
    const uniqueKeys = await file.read<[string]>(UNIQUE_KEYS, [name], file.ownCall())
    const count = `SELECT count(*) FROM (SELECT 1 FROM ${identifier(name)} LIMIT ${MOST_COUNTED})`
    const spelt = (given: string): string =>
      all.find(own => own.name.toLowerCase() === given.toLowerCase())?.name ?? given
    return {
      schema: 'main',
      name,
      columns: columns.map(column => ({ ...column, isReadable: true })),
      primaryKey,
      // A key on an expression has no name.
      uniqueKeys: uniqueKeys.map(([names]): string[] => JSON.parse(names)).filter(names => names.every(Boolean)),
      foreignKeys: references.map(({ columns: own, table, key }) => ({
        columns: own,
        keys: key,
        table: { ...table, name: spelt(table.name) },
      })),
      isView,
      rowCount: isView ? null : (await file.read<[number]>(count, [], file.ownCall()))[0]?.[0] || null,
    }
  }
}
