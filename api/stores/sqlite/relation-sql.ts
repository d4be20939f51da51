import type { Condition, Leaf, TableName, Value, WrittenSql } from '../../core/description.ts'
import { SourceError } from '../../core/errors.ts'
import type { StoredValue } from '../../core/row.ts'
import { fillRule, namesIn } from '../../core/visible-rule.ts'
import type { Column, SqliteCatalog } from './catalog.ts'
import { allOf, identifier, jsonPath, literal } from './sql.ts'

export interface ValueSql {
  text: string
  format: StoredValue['format']
  /** What it is made from, which costs less to read. */
  raw: string
}

/** SQL for the columns of one table. Any column can hold a value of any type. */
export class RelationSql {
  readonly name: string
  /** As FROM has it. */
  readonly from: string

  constructor(
    readonly table: TableName,
    private readonly catalog: SqliteCatalog,
    alias?: string,
  ) {
    const own = identifier(catalog.table(table).name)
    this.name = alias ? identifier(alias) : own
    this.from = alias ? `${own} AS ${this.name}` : own
  }

  column(name: string): string {
    return `${this.name}.${identifier(this.catalog.column(this.table, name).name)}`
  }

  columns(names: string[]): string {
    return names.map(name => this.column(name)).join(', ')
  }

  /** The column itself, or the one at the end of a path. */
  describe(value: Value): Column {
    return this.catalog.column((value.kind === 'lookup' && value.via.at(-1)?.table) || this.table, value.column)
  }

  /** Bytes are no text, but for JSON in SQLite's binary form. */
  text(name: string): string {
    const column = this.column(name)
    const isJson = this.catalog.column(this.table, name).kind === 'json'
    const ofBytes = isJson ? `iif(json_valid(${column}, 8), json(${column}), NULL)` : 'NULL'
    return `iif(typeof(${column}) = 'blob', ${ofBytes}, CAST(${column} AS TEXT))`
  }

  /** A key can be bytes, as a UUID often is. Text with a NUL counts as bytes, since the driver would cut it there. */
  keyText(name: string): string {
    const column = this.column(name)
    return `iif(typeof(${column}) = 'blob' OR instr(${column}, char(0)), lower(hex(${column})), CAST(${column} AS TEXT))`
  }

  /** What `select` takes from the table that has this value's column. */
  ofValue(value: Value, select: (holder: RelationSql) => string): string {
    if (value.kind === 'column') return select(this)
    // With an alias, since a table can refer to itself.
    const relations = value.via.map(({ table }, step) => new RelationSql(table, this.catalog, `referred ${step}`))
    // One inside the other, so that the names in a step's conditions are those of its own table.
    return value.via.reduceRight(
      (inner, { columns, key, where = [] }, step) => {
        const [referrer, relation] = [relations[step - 1] ?? this, relations[step] as RelationSql]
        const isReferred = `(${relation.columns(key)}) = (${referrer.columns(columns)})`
        return `(SELECT ${inner} FROM ${relation.from} WHERE ${isReferred} AND ${relation.condition({ all: where })})`
      },
      select(relations.at(-1) ?? this),
    )
  }

  value(leaf: Leaf): ValueSql {
    if (leaf.kind === 'column' || leaf.kind === 'lookup') {
      const text = this.ofValue(leaf, holder => holder.text(leaf.column))
      return { text, raw: text, format: this.describe(leaf).kind === 'json' ? 'json' : 'text' }
    }
    const raw = this.column(leaf.column)
    // One row that is not JSON would fail the statement.
    const ifJson = (sql: string): ValueSql => ({
      text: `iif(json_valid(${raw}, 10), ${sql}, NULL)`,
      format: 'text',
      raw,
    })
    if (leaf.kind === 'member') {
      const path = jsonPath(leaf.path)
      return ifJson(
        `iif(json_type(${raw}, ${path}) IN ('text', 'integer', 'real'), CAST(${raw} ->> ${path} AS TEXT), NULL)`,
      )
    }
    if (leaf.kind === 'message') {
      // An image's or a file's data stays in the file.
      const isText = `iif(type = 'object', value ->> 'type' = 'text' AND json_type(value, '$.text') = 'text', 0)`
      const parts = `SELECT group_concat(value ->> 'text', ' ') FROM json_each(jsonb(${raw}), '$.content') WHERE ${isText}`
      return ifJson(`iif(json_type(${raw}, '$.content') = 'text', ${raw} ->> 'content', (${parts}))`)
    }
    throw new SourceError('error', `a field of the kind "${leaf.kind}" cannot be read from SQLite`)
  }

  /** The second parameter of a statement is the user as JSON, or null for a caller with full access. */
  rule(rule: WrittenSql | undefined): string {
    if (!rule) return '1'
    const filled = fillRule(rule.sql, ({ name, list }) =>
      list ? `${list} (SELECT value FROM json_each(?2, ${jsonPath([name])}))` : `(?2 ->> ${jsonPath([name])})`,
    )
    const hasValues = namesIn(rule.sql).map(name => `json_type(?2, ${jsonPath([name])}) IS NOT NULL`)
    return `(?2 IS NULL OR ${allOf([...hasValues, `(${filled}\n)`])})`
  }

  condition(condition: Condition): string {
    // The line break ends a trailing comment.
    if ('sql' in condition) return `(${condition.sql}\n)`
    if ('not' in condition) return `(${this.condition(condition.not)}) IS NOT TRUE`
    if ('all' in condition) return allOf(condition.all.map(inner => this.condition(inner)))
    if ('isOneOf' in condition)
      return `${this.column(condition.column)} IN (${condition.isOneOf.map(literal).join(', ')})`
    if ('isNull' in condition && !condition.member) return `${this.column(condition.column)} IS NULL`
    if ('startsWith' in condition)
      return `instr(${this.column(condition.column)}, ${literal(condition.startsWith)}) = 1`
    throw new SourceError('error', `the condition ${JSON.stringify(condition)} cannot be asked of SQLite`)
  }
}
