import type { Value } from '../../core/description.ts'
import { SourceError } from '../../core/errors.ts'
import { type FilterTest, type FilterType, spelledAs, type TableFilter } from '../../core/filters.ts'
import { isAscii } from '../../text/fold.ts'
import type { Column, ColumnType } from './catalog.ts'
import type { RelationSql } from './relation-sql.ts'
import { type Parameters, qualified, type Statement } from './sql.ts'

const BY_TYPE: Partial<Record<ColumnType, FilterType>> = {
  text: 'text',
  integer: 'integer',
  uuid: 'uuid',
  date: 'date',
  timestamp: 'time',
  timestamptz: 'time',
}
const BY_PRINTER: [RegExp, FilterType][] = [
  [/^boolout$/, 'boolean'],
  [/^(numeric_out|float[48]out)$/, 'decimal'],
  [/^bpcharout$/, 'padded'],
  [/\bcitextout$/, 'caseless'],
]

/** SQL for one of a table's filters. */
export class FilterSql {
  readonly filter: TableFilter
  /** A row's value. */
  readonly text: string
  /** Where its column is. */
  readonly holder: { table: string; column: string }
  readonly #column: string

  constructor(
    name: string,
    value: Value,
    relation: RelationSql,
    private readonly encoding: string,
  ) {
    const via = value.kind === 'lookup' ? value.via : []
    const ofRow = (sql: string): string => (via.length > 0 ? relation.referred(via, sql) : sql)
    const holder = relation.end(via)
    const column = holder.describe(value.column)
    const type = filterTypeOf(column)
    this.filter = { name, type, values: type === 'boolean' ? ['true', 'false'] : (column.labels ?? undefined) }
    this.holder = { table: qualified(holder.table), column: value.column }
    this.#column = ofRow(holder.column(value.column))
    // JSON has times in ISO form, whatever the server's DateStyle.
    this.text = ['date', 'time'].includes(type)
      ? `(to_json(${this.#column}) #>> '{}')`
      : ofRow(holder.text(value.column))
  }

  /** In the column's own type where that cannot fail, so that the application's index on it serves. */
  equalsAny({ values: given, ignoresCase }: FilterTest, parameters: Parameters): string {
    const isText = ['text', 'printed', 'padded'].includes(this.filter.type)
    const type = ignoresCase && isText ? 'caseless' : this.filter.type
    const values = spelledAs(type, given)
    if (values.length === 0) return 'false'
    // A character that the database's encoding lacks would fail the statement.
    if (!['UTF8', 'SQL_ASCII'].includes(this.encoding) && !values.every(isAscii)) {
      const text = type === 'caseless' ? `lower(${this.#column}::text)` : this.text
      const bytes = values.map(value => Buffer.from(value))
      return `convert_to(${text}, 'UTF8') = ANY(${parameters.add(bytes, 'bytea[]')})`
    }
    switch (type) {
      case 'integer':
        return `${this.#column} = ANY(${parameters.add(values, 'int8[]')})`
      case 'printed':
        return `${this.text} = ANY(${parameters.add(values, 'text[]')})`
      case 'caseless':
        return `lower(${this.#column}::text) = ANY(${parameters.add([...values, ...given], 'text[]')})`
      case 'text':
        // A collation can make texts equal that are not the same.
        return `${this.#column} = ANY(${parameters.add(values, 'text[]')}) AND ${this.text} = ANY(${parameters.add(values, 'text[]')})`
      default:
        return `${this.#column} = ANY(${parameters.add(values)})`
    }
  }
}

function filterTypeOf({ name, type, printer }: Column): FilterType {
  if (['json', 'jsonb', 'array'].includes(type))
    throw new SourceError('error', `the column "${name}" holds JSON or an array, and a filter needs a single value`)
  return BY_PRINTER.find(([pattern]) => pattern.test(printer))?.[1] ?? BY_TYPE[type] ?? 'printed'
}

/** The CHECKs on each filter's column and on its domain, in one text for each. It is not in the catalog, since it waits for locks. */
export function checksSql(filters: FilterSql[]): Statement {
  const text = `
    SELECT (
      SELECT string_agg(pg_get_constraintdef(k.oid), ' ') FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_constraint k
        ON k.conrelid = a.attrelid AND k.conkey = ARRAY[a.attnum] OR k.contypid = a.atttypid
      WHERE a.attrelid = to_regclass(holder) AND a.attname = name AND k.contype = 'c') AS checks
    FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS wanted(holder, name, place) ORDER BY place`
  return { text, values: [filters.map(({ holder }) => holder.table), filters.map(({ holder }) => holder.column)] }
}
