import type { Leaf, Lookup, Reference, TableName, Value } from '../../core/description.ts'
import { SourceError } from '../../core/errors.ts'
import type { StoredValue } from '../../core/row.ts'
import { type Column, type PostgresCatalog, TIME_TYPES } from './catalog.ts'
import { conditionSql } from './condition-sql.ts'
import { allOf, identifier, literal, qualified } from './sql.ts'

export interface ValueSql {
  text: string
  format: StoredValue['format']
  /** The name that can make it a secret. */
  name?: string
  isRawJson?: boolean
}

/** Bytes that these encodings can store but do not define. One of them would fail the statement on its way to UTF-8. */
const UNDEFINED_BYTES: Record<string, string> = {
  WIN1250: String.raw`E'\x81\x83\x88\x90\x98'`,
  WIN1251: String.raw`E'\x98'`,
  WIN1252: String.raw`E'\x81\x8d\x8f\x90\x9d'`,
}

/** SQL for the columns of one table, which a statement names in full unless it gives it an alias. */
export class RelationSql {
  readonly name: string
  /** As FROM has it. */
  readonly from: string

  constructor(
    readonly table: TableName,
    private readonly catalog: PostgresCatalog,
    alias?: string,
  ) {
    const whole = qualified(catalog.table(table))
    this.name = alias ? identifier(alias) : whole
    this.from = alias ? `${whole} AS ${this.name}` : whole
  }

  describe(name: string): Column {
    return this.catalog.column(this.table, name)
  }

  column(name: string): string {
    return `${this.name}.${identifier(this.describe(name).name)}`
  }

  columns(names: string[]): string {
    return names.map(name => this.column(name)).join(', ')
  }

  /** A column's own collation may allow no substring search. */
  text(name: string): string {
    return this.#sendable(`${this.column(name)}::text COLLATE "C"`)
  }

  /** The tables that these foreign keys lead through, each with the test for the row that the one before refers to. */
  follow(via: Reference[]): { relation: RelationSql; isReferred: string }[] {
    // With an alias, since a table can refer to itself.
    const relations = via.map(({ table }, step) => new RelationSql(table, this.catalog, `referred ${step}`))
    return via.map(({ columns, key }, step) => {
      const [referrer, relation] = [relations[step - 1] ?? this, relations[step] as RelationSql]
      return { relation, isReferred: `(${relation.columns(key)}) = (${referrer.columns(columns)})` }
    })
  }

  /** A subquery for what `select` takes from the row at the end of these foreign keys. */
  referred(via: Reference[], select: string): string {
    // One inside the other, so that the names in a step's conditions are those of its own table.
    return this.follow(via).reduceRight((inner, { relation, isReferred }, step) => {
      const conditions = (via[step]?.where ?? []).map(condition => conditionSql(condition, relation.table))
      return `(SELECT ${inner} FROM ${relation.from} WHERE ${allOf([isReferred, ...conditions])})`
    }, select)
  }

  /** A value as text, whatever its type. */
  plainText(value: Value): string {
    const via = value.kind === 'lookup' ? value.via : []
    return this.referred(via, this.end(via).text(value.column))
  }

  /** The table at the end of these foreign keys, or with none this one. */
  end(via: Reference[]): RelationSql {
    return this.follow(via).at(-1)?.relation ?? this
  }

  value(leaf: Leaf): ValueSql {
    if (leaf.kind === 'lookup') return this.#lookup(leaf)
    const { type, isRawJson } = this.describe(leaf.column)
    const json = (path: string[] = []): string =>
      `(${[type === 'array' ? `to_json${isRawJson ? '' : 'b'}(${this.column(leaf.column)})` : this.column(leaf.column), ...path.map(literal)].join(' -> ')})`
    const asJson = (format: ValueSql['format'], path?: string[]): ValueSql => ({
      text: this.#sendable(`${json(path)}::text COLLATE "C"`),
      format,
      isRawJson,
    })
    const asText = (sql: string): ValueSql => ({ text: this.#sendable(`(${sql})::text COLLATE "C"`), format: 'text' })

    switch (leaf.kind) {
      case 'column': {
        const value =
          type === 'array'
            ? asJson('list')
            : type === 'json' || type === 'jsonb'
              ? asJson('json')
              : ({ text: this.text(leaf.column), format: 'text' } as const)
        return { ...value, name: leaf.secretBy && this.text(leaf.secretBy) }
      }
      case 'unless':
        return asText(`nullif(${this.column(leaf.column)}::text, ${literal(leaf.placeholder)})`)
      case 'values':
        return asJson('json', leaf.path)
      case 'tags':
        return asJson('list', leaf.path)
      case 'member':
        return asText(
          `CASE WHEN jsonb_typeof(${json(leaf.path)}::jsonb) IN ('string', 'number') THEN ${json(leaf.path)} #>> '{}' END`,
        )
      case 'message': {
        // An image's or a file's data stays in the database.
        const parts = `jsonb_path_query(${json()}::jsonb, 'lax $.content[*] ? (@.type == "text").text ? (@.type() == "string")')`
        return asText(`CASE jsonb_typeof(${json()}::jsonb -> 'content') WHEN 'string' THEN ${json()} ->> 'content'
          ELSE (SELECT string_agg(part #>> '{}', ' ') FROM ${parts} AS part) END`)
      }
    }
  }

  /** A time in seconds since 1970. */
  epoch(name: string | undefined): string {
    if (!name) return 'NULL::float8'
    const column = this.#time(name)
    // A date can lie beyond the last timestamp, which date_part refuses.
    return `date_part('epoch', ${this.describe(name).type === 'date' ? `CASE WHEN ${column} > '294276-12-31' THEN 'infinity' ELSE ${column} END` : column})`
  }

  /** ORDER BY terms. NULLS LAST only where it is needed, since it rules out the usual index on time. */
  newestFirst(name: string | undefined): string[] {
    return name ? [`${this.#time(name)} DESC${this.describe(name).notNull ? '' : ' NULLS LAST'}`] : []
  }

  /** A column with no time zone is taken as UTC. */
  compareTime(name: string | undefined, operator: '<' | '>=', instant: () => string): string {
    if (!name) return 'false'
    return `${this.#time(name)} ${operator} (${instant()}${['timestamptz', 'integer'].includes(this.describe(name).type) ? '' : ` AT TIME ZONE 'UTC'`})`
  }

  /** An id as text that sorts the same here and in Node, whole numbers by their value. */
  sortId(name: string): string {
    return this.describe(name).type === 'integer' ? `lpad(${this.text(name)}, 20, '0')` : this.text(name)
  }

  #lookup({ via, column }: Lookup): ValueSql {
    const value = this.end(via).value({ kind: 'column', column })
    return { ...value, text: `(${this.referred(via, value.text)} COLLATE "C")` }
  }

  #time(name: string): string {
    const [column, { type }] = [this.column(name), this.describe(name)]
    if (TIME_TYPES.includes(type)) return column
    if (type === 'integer') {
      // A count since 1970, in the largest unit that puts it before the year 5000.
      const size = `abs(${column}::float8)`
      return `to_timestamp(${column} / CASE WHEN ${size} < 1e11 THEN 1 WHEN ${size} < 1e14 THEN 1e3 WHEN ${size} < 1e17 THEN 1e6 ELSE 1e9 END)`
    }
    throw new SourceError(
      'error',
      `the column "${name}" is no time; expected a timestamp, timestamptz, date or integer column`,
    )
  }

  #sendable(text: string): string {
    const undefinedBytes = UNDEFINED_BYTES[this.catalog.contents.encoding]
    return undefinedBytes ? `translate(${text}, ${undefinedBytes}, '?????')` : `(${text})`
  }
}
