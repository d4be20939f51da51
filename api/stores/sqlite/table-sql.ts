// A described table's statements, and how their columns become a `Row`.
import {
  type ChildDescription,
  knownIdOf,
  type Leaf,
  leavesOf,
  type TableDescription,
  textsOf,
  type Value,
} from '../../core/description.ts'
import { SourceError } from '../../core/errors.ts'
import type { FilterType, TableFilter } from '../../core/filters.ts'
import type { Row, StoredValue } from '../../core/row.ts'
import { rowOf } from '../../core/stored-row.ts'
import type { ValueKind } from '../../core/survey.ts'
import type { SecretNames } from '../../text/secrets.ts'
import type { Column, SqliteCatalog } from './catalog.ts'
import { RelationSql, type ValueSql } from './relation-sql.ts'
import { allOf, literal } from './sql.ts'
import { instantOf, secondsOf } from './times.ts'

export type StoredRow = [id: string, time: string | null, cells: string]
type Cells = (string | null)[]

/** `searched` is what decides whether a row is found, `shown` adds what a result needs, and `whole` its record. */
export type Extent = 'searched' | 'shown' | 'whole'

const FILTER_TYPES: Partial<Record<ValueKind, FilterType>> = {
  integer: 'integer',
  decimal: 'decimal',
  boolean: 'boolean',
  uuid: 'uuid',
  date: 'date',
  timestamp: 'time',
}
/** A longer value goes into a row's version as its checksum. */
const LONG_VALUE = 10_000

export class TableSql {
  readonly relation: RelationSql
  readonly id: string
  readonly time: string
  /** What a row must meet to be shown at all. */
  readonly visible: string
  readonly filters: TableFilter[]
  /** Bytes that change when anything that is searched does. */
  readonly version: string
  readonly #key: string[]
  /** For each column of the key. */
  readonly isInteger: boolean[]
  readonly #values: Map<Leaf, ValueSql>
  readonly #children: { sql: string; values: ValueSql[] }[]
  /** The other cells of a row, by their names. */
  readonly #cells: Record<Extent, Map<unknown, string>>

  constructor(
    readonly description: TableDescription,
    readonly catalog: SqliteCatalog,
    private readonly linkColumns: string[],
  ) {
    const {
      conversation,
      subtitle = [],
      linked = [],
      filters = [],
      children = [],
      where = [],
      record,
      details,
    } = description
    const relation = (this.relation = new RelationSql(description.table, catalog))
    const key = (this.#key = [description.id].flat())
    const keyTexts = key.map(name => relation.keyText(name)).join(', ')
    const whole = (value: Value): string => relation.ofValue(value, holder => holder.keyText(value.column))
    const plain = (name: string): Value => linked.find(own => own.name === name) ?? { kind: 'column', column: name }
    this.isInteger = key.map(name => catalog.column(description.table, name).kind === 'integer')
    this.id = key.length === 1 ? keyTexts : `json_array(${keyTexts})`
    this.time = description.time ? relation.text(description.time) : 'NULL'
    this.visible = allOf([
      ...key.map(name => `${relation.column(name)} IS NOT NULL`),
      relation.condition({ all: where }),
    ])
    this.filters = filters.map(({ name, value }) => filterOf(name, relation.describe(value)))
    this.#children = children.map(child => this.#childSql(child))

    const searchedLeaves = textsOf(description).flatMap(leavesOf)
    const role = conversation?.row === 'message' ? [conversation.role] : []
    this.#values = new Map([...searchedLeaves, ...role, ...subtitle].map(leaf => [leaf, relation.value(leaf)]))
    const ofLeaves = (leaves: Leaf[]): [Leaf, string][] =>
      leaves.map(leaf => [leaf, this.#values.get(leaf)?.text ?? ''])
    const session =
      conversation?.row === 'message' &&
      `substr(${relation.text(conversation.session)}, ${(conversation.prefix?.length ?? 0) + 1})`
    const knownId = knownIdOf(description)
    const others: [unknown, string][] = [
      ...this.#children.map((child): [unknown, string] => [child, child.sql]),
      ...filters.map(({ name, value }): [string, string] => [`filter ${name}`, whole(value)]),
      ['session', session || 'NULL'],
      ['knownId', knownId ? relation.keyText(knownId) : 'NULL'],
    ]
    const searched = new Map([...ofLeaves([...searchedLeaves, ...role]), ...others])
    const links = linkColumns.map((name): [string, string] => [
      `link ${name}`,
      (name === 'conversation' && session) || whole(plain(name)),
    ])
    const shown = new Map([...searched, ...ofLeaves(subtitle), ...links])
    const ofRecord: [string, string][] = [
      ['record', record ? this.#asJson(record) : 'NULL'],
      [
        'details',
        details
          ? `json_object(${details.map(name => `${literal(name)}, ${this.#asDetail(name)}`).join(', ')})`
          : 'NULL',
      ],
    ]
    this.#cells = { searched, shown, whole: new Map([...shown, ...ofRecord]) }

    // The columns as they are stored, since a check reads this of every row.
    const stored = [...key, description.time, conversation?.row === 'message' && conversation.session]
    const short = new Set(stored.flatMap(name => (name ? relation.column(name) : [])))
    const long = new Set([
      ...[...searchedLeaves, ...role].map(leaf => this.#values.get(leaf)?.raw ?? ''),
      ...this.#children.map(child => child.sql),
      ...filters.map(({ value }) => whole(value)),
    ])
    const parts = [
      ...[...short].map(sql => `ifnull(${sql}, char(29))`),
      ...[...long].map(sql => `iif(octet_length(${sql}) > ${LONG_VALUE}, crc32(${sql}), ifnull(${sql}, char(29)))`),
    ]
    // As bytes, since a key may hold a NUL, at which the driver ends a text.
    this.version = `CAST(concat_ws(char(31), ${parts.join(', ')}) AS BLOB)`
  }

  /** The columns of a `StoredRow`. */
  columns(extent: Extent): string {
    return [this.id, this.time, textsAsJson([...this.#cells[extent].values()])].join(', ')
  }

  /** At least the rows with the ids that the first parameter lists as JSON. */
  get isWanted(): string {
    // An id is text, and does not say how each part of the key is stored. So every form of each part is tried.
    const parts = this.#key.map((_, at) => {
      const text = this.#key.length === 1 ? 'value' : `iif(json_valid(value), value ->> ${at}, NULL)`
      const forms = [text, `CAST(${text} AS NUMERIC)`, `unhex(${text})`, `CAST(unhex(${text}) AS TEXT)`]
      return {
        value: `CASE form${at}.column1 ${forms.map((form, number) => `WHEN ${number} THEN ${form}`).join(' ')} END`,
        from: `(VALUES ${forms.map((_form, number) => `(${number})`).join(', ')}) AS form${at}`,
      }
    })
    return `(${this.relation.columns(this.#key)}) IN (
      SELECT ${parts.map(({ value }) => value).join(', ')}
      FROM json_each(?1) CROSS JOIN ${parts.map(({ from }) => from).join(' CROSS JOIN ')}
      WHERE ${allOf(parts.map(({ value }) => `${value} IS NOT NULL`))})`
  }

  /** Whole numbers sort by their value. */
  sortIdOf(id: string): string {
    const parts: string[] = this.#key.length === 1 ? [id] : JSON.parse(id)
    return parts.map((part, at) => (this.isInteger[at] ? part.padStart(20, '0') : part)).join('\x01')
  }

  toRow([id, time, json]: StoredRow, extent: Extent, secrets: SecretNames): Row {
    const { description, filters } = this
    const { conversation } = description
    const rest: Cells = JSON.parse(json)
    const cells = new Map([...this.#cells[extent].keys()].map((name, at) => [name, rest[at] ?? null]))
    const text = (name: unknown): string | undefined => cells.get(name) ?? undefined
    const stored = (value: ValueSql | undefined, cell: string | null = null): StoredValue => ({
      text: cell && cell.replaceAll('\0', ' '),
      format: value?.format ?? 'text',
    })
    const values = {
      id,
      sortId: this.sortIdOf(id),
      time: secondsOf(time),
      valueOf: (leaf: Leaf) => stored(this.#values.get(leaf), text(leaf)),
      children: this.#children.map(child => ({
        json: text(child) ?? null,
        valuesOf: (rows: Cells[]) =>
          newestFirst(rows).map(row => row.map((cell, at) => stored(child.values[at], cell))),
      })),
      filterTexts: filters.map(({ name, type }) => {
        const value = text(`filter ${name}`) ?? null
        return type === 'time' || type === 'date' ? instantOf(value) : value
      }),
      knownId: text('knownId'),
      session: text('session'),
      role: conversation?.row === 'message' ? text(conversation.role) : undefined,
      linkValues: Object.fromEntries(this.linkColumns.map(name => [name, text(`link ${name}`) ?? null])),
      record: text('record'),
      details: text('details'),
    }
    return rowOf(values, description, filters, secrets)
  }

  #childSql({ table, parent, fields, time, where = [], shares = [] }: ChildDescription): {
    sql: string
    values: ValueSql[]
  } {
    // The inner select has the table's own name, for its `where`. The outer has another, since it may be the parent's.
    const inner = new RelationSql(table, this.catalog)
    const child = new RelationSql(table, this.catalog, 'child row')
    const values = fields.map(leaf => child.value(leaf))
    const textIn = (relation: RelationSql, value: Value): string =>
      relation.ofValue(value, holder => holder.keyText(value.column))
    const isShared = shares.map(({ own, parents }) => `${textIn(child, own)} IS ${textIn(this.relation, parents)}`)
    const row = textsAsJson([time ? child.text(time) : 'NULL', ...values.map(({ text }) => text)])
    // In a fixed order, since the row's version is made from it.
    const sql = `(SELECT json_group_array(${row} ORDER BY ${values.map(({ text }) => text).join(', ')})
      FROM (SELECT * FROM ${inner.from} WHERE ${inner.condition({ all: where })}) AS ${child.name}
      WHERE (${child.columns([parent].flat())}) = (${this.relation.columns(this.#key)}) AND ${allOf(isShared)})`
    return { sql, values }
  }

  /** Python writes NaN, which is no JSON, and `json` makes it null. */
  #asJson(name: string): string {
    const column = this.relation.column(name)
    return `iif(json_valid(${column}, 10), json(${column}), '{}')`
  }

  #asDetail(name: string): string {
    const column = this.relation.column(name)
    const isJson = this.catalog.column(this.description.table, name).kind === 'json'
    return isJson
      ? `json(iif(json_valid(${column}, 10), ${column}, NULL))`
      : `iif(typeof(${column}) = 'blob', NULL, ${column})`
  }
}

/** As JSON, a text gets past the driver whole, which otherwise ends it at a NUL. */
function textsAsJson(texts: string[]): string {
  // Joined to nothing, the JSON that a column may give is a string like any other.
  return `json_array(${texts.map(text => `${text} || ''`).join(', ')})`
}

/** Sorts child rows by their first cell, which is their time, and leaves that out. SQL cannot read every form of time. */
function newestFirst(rows: Cells[]): Cells[] {
  return rows
    .map(([time = null, ...cells]) => ({ seconds: secondsOf(time) ?? Number.MIN_SAFE_INTEGER, cells }))
    .sort((a, b) => b.seconds - a.seconds)
    .map(({ cells }) => cells)
}

function filterOf(name: string, { kind, mayHoldUuids }: Column): TableFilter {
  if (kind === 'json')
    throw new SourceError('error', `the filter "${name}" is of JSON, and a filter needs a single value`)
  const type = FILTER_TYPES[kind] ?? (mayHoldUuids ? 'uuidOrText' : 'text')
  return { name, type, values: kind === 'boolean' ? ['true', 'false'] : undefined }
}
