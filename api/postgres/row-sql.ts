import { SourceError } from '../errors.ts'
import { type Catalog, type Column, TIME_TYPES } from './catalog.ts'
import {
  type ChildDescription,
  columnsOf,
  leavesOf,
  type Lookup,
  type TableDescription,
  type Text,
} from './description.ts'
import { jsonAsJsonb, type Secrets, textParts, unescaped, withHugeNumbersQuoted } from './json-sql.ts'
import { allOf, identifier, literal, type Parameters, qualified } from './sql.ts'

/** SQL for a text. */
export interface TextSql {
  /** As it is shown: secrets left out, JSON's escapes undone. */
  shown: string
  /** JSON as PostgreSQL prints it, secrets left out. A query may match either form. */
  serialized?: string
  /** JSON for reading at length: an object has a line for each member. */
  lines?: string
}

/** SQL for the parts of a described table's row, which the statement calls `alias`. */
export class RowSql {
  constructor(
    private readonly description: TableDescription | ChildDescription,
    readonly alias: string,
    private readonly catalog: Catalog,
    private readonly secrets: Secrets,
  ) {}

  /** The visible rows, as a FROM item. `where` stands where only its own table's names are in scope. */
  from(condition?: string): string {
    const { table, where } = this.description
    const { parent, parentSql } = 'parent' in this.description ? this.description : {}
    const columns = columnsOf(this.description).map(name =>
      name === parent && parentSql ? `(${parentSql}) AS ${identifier(name)}` : identifier(this.#column(name).name),
    )
    // The line break ends a trailing comment.
    const visible = where ? [`(${where}\n)`] : []
    // Beside an index's condition, IS TRUE keeps the filter from drawing the planner to another index.
    const filter = allOf(condition ? [condition, ...visible.map(test => `${test} IS TRUE`)] : visible)
    return `(SELECT ${columns.join(', ')} FROM ${qualified(table)} WHERE ${filter}) AS ${this.alias}`
  }

  value(name: string): string {
    return `${this.alias}.${identifier(name)}`
  }

  text(text: Text): TextSql {
    switch (text.kind) {
      case 'column':
        return this.#columnText(text.column, text.secretBy)
      case 'unless':
        return { shown: `nullif(${this.#plain(text.column)}, ${literal(text.placeholder)})` }
      case 'lookup':
        return {
          shown: `(SELECT other.${identifier(text.text)}::text COLLATE "default" FROM ${qualified(text.table)} AS other
            WHERE other.${identifier(text.key)} = ${this.value(text.column)})`,
        }
      case 'values': {
        const json = this.#json(text.column, text.path)
        return { shown: this.secrets.visibleValues(json), lines: this.secrets.visibleLines(json) }
      }
      case 'tags':
        return this.#elements(this.#json(text.column, text.path))
      case 'member': {
        const member = this.#json(text.column, text.path)
        return { shown: `CASE WHEN jsonb_typeof(${member}) IN ('string', 'number') THEN ${member} #>> '{}' END` }
      }
      case 'message': {
        const message = this.#json(text.column)
        return {
          shown: `CASE jsonb_typeof(${message} -> 'content') WHEN 'string' THEN ${message} ->> 'content'
            ELSE (SELECT string_agg(part, ' ') FROM jsonb_array_elements_text(${textParts(message)}) AS part) END`,
        }
      }
      case 'joined':
        return { shown: `concat_ws(' ', ${this.#unlessEmpty(text.parts)})` }
      case 'first':
        return { shown: `coalesce(${this.#unlessEmpty(text.parts)})` }
    }
  }

  /** Whether the row refers to one whose text passes `test`. If none does, no row is read. */
  refersTo({ column, table, key, text }: Lookup, test: (text: string) => string): string {
    const keys = `SELECT ${identifier(key)} FROM ${qualified(table)} WHERE ${test(`(${identifier(text)}::text COLLATE "default")`)}`
    return `EXISTS (${keys}) AND ${this.value(column)} = ANY(ARRAY(${keys}))`
  }

  /** Whether the text of the row that this one refers to is one of `names`, in any letter case. */
  isAmong({ column, table, key, text }: Lookup, names: string): string {
    return `${this.value(column)} IN (SELECT ${identifier(key)} FROM ${qualified(table)}
      WHERE lower(${identifier(text)}) IN (SELECT lower(unnest(${names}))))`
  }

  /** About how many bytes of text the row has, without unpacking any. */
  size(texts: Text[]): string {
    const names = new Set(
      texts
        .flatMap(leavesOf)
        .filter(leaf => leaf.kind !== 'lookup')
        .map(leaf => leaf.column),
    )
    const sizes = [...names].map(name =>
      this.#column(name).type === 'text'
        ? `octet_length(${this.value(name)}::text)`
        : `pg_column_size(${this.value(name)})`,
    )
    return `(${['1::float8', ...sizes.map(size => `coalesce(${size}, 0)`)].join(' + ')})`
  }

  /** The id as text that sorts the same here and in Node, whole numbers by their value. */
  sortableId(name: string, value = this.value(name)): string {
    const id = `${value}::text`
    return `${this.#column(name).type === 'integer' ? `lpad(${id}, 20, '0')` : id} COLLATE "C"`
  }

  /** ORDER BY terms. NULLS LAST only where it is needed, since it rules out the usual index on time. */
  newestFirst(): string[] {
    const { time } = this.description
    if (!time) return []
    const { type, notNull } = this.#column(time)
    if (!TIME_TYPES.includes(type)) {
      throw new SourceError(
        'error',
        `the column "${time}" is no time; expected a timestamp, timestamptz or date column`,
      )
    }
    return [`${this.value(time)} DESC${notNull ? '' : ' NULLS LAST'}`]
  }

  /** What the order within a rank goes by, without its directions. */
  orderedBy(id: string): string[] {
    return [...(this.description.time ? [this.value(this.description.time)] : []), this.sortableId(id)]
  }

  /** The row's time in seconds since 1970. */
  epoch(): string {
    const { time } = this.description
    if (!time) return 'NULL::float8'
    // A date can lie beyond the last timestamp, which date_part refuses.
    const isDate = this.#column(time).type === 'date'
    const value = this.value(time)
    return `date_part('epoch', ${isDate ? `CASE WHEN ${value} > '294276-12-31' THEN 'infinity' ELSE ${value} END` : value})`
  }

  /** Conditions for `after <= time < before`. A column with no time zone is taken as UTC. */
  within(period: { after?: boolean; before?: boolean }, parameters: Parameters): string[] {
    const { time } = this.description
    return (
      [
        ['after', '>='],
        ['before', '<'],
      ] as const
    )
      .filter(([end]) => period[end])
      .map(([end, operator]) => {
        if (!time) return 'false'
        const zone = this.#column(time).type === 'timestamptz' ? '' : ` AT TIME ZONE 'UTC'`
        return `${this.value(time)} ${operator} (${parameters.bind(end, 'timestamptz')}${zone})`
      })
  }

  #columnText(name: string, secretBy: string | undefined): TextSql {
    const { type } = this.#column(name)
    const unlessSecret = (value: string): string =>
      secretBy ? `(CASE WHEN NOT ${this.secrets.isSecret(this.#plain(secretBy))} THEN ${value} END)` : value
    if (type === 'array') return this.#elements(unlessSecret(this.#json(name)))
    if (type !== 'json' && type !== 'jsonb') return { shown: unlessSecret(this.#plain(name)) }
    return this.#document(unlessSecret(this.#json(name)))
  }

  #document(json: string): TextSql {
    const serialized = this.secrets.visibleText(json)
    return { shown: unescaped(serialized), serialized, lines: this.secrets.visibleLines(json) }
  }

  #elements(json: string): TextSql {
    return { shown: this.secrets.visibleElements(json) }
  }

  #unlessEmpty(parts: Text[]): string {
    return parts.map(part => `nullif(${this.text(part).shown}, '')`).join(', ')
  }

  /** A column's own collation may fold no case, or allow no substring search. */
  #plain(name: string): string {
    return `(${this.value(name)}::text COLLATE "default")`
  }

  #json(name: string, path: string[] = []): string {
    if (path.length > 0) return `(${[this.#json(name), ...path.map(literal)].join(' -> ')})`
    const { type } = this.#column(name)
    if (type === 'jsonb') return this.value(name)
    return type === 'json' ? jsonAsJsonb(withHugeNumbersQuoted(this.value(name))) : `to_jsonb(${this.value(name)})`
  }

  #column(name: string): Column {
    return this.catalog.column(this.description.table, name)
  }
}
