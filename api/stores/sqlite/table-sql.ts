// A described table's statements, and how their columns become a `Row`.
import { EXTRA_KINDS } from '../../contract/answers.ts'
import type { Call } from '../../core/call.ts'
import { splitConditions } from '../../core/dependence.ts'
import {
  type ChildDescription,
  type Condition,
  hasRules,
  knownIdOf,
  type Leaf,
  leavesOf,
  type TableDescription,
  textsOf,
  type Value,
} from '../../core/description.ts'
import { SourceError } from '../../core/errors.ts'
import { extrasOf, type StoredExtras } from '../../core/extras.ts'
import type { FilterType, TableFilter } from '../../core/filters.ts'
import type { Row, StoredValue } from '../../core/row.ts'
import { yieldIfDue } from '../../core/slices.ts'
import { rowOf } from '../../core/stored-row.ts'
import type { ValueKind } from '../../core/survey.ts'
import type { SecretNames } from '../../text/secrets.ts'
import type { Column, SqliteCatalog } from './catalog.ts'
import { extrasSql } from './extras-sql.ts'
import { RelationSql, type ValueSql } from './relation-sql.ts'
import { allOf, literal } from './sql.ts'
import { instantOf, secondsOf } from './times.ts'

export type StoredRow = [id: string, time: string | null, cells: string]
type Cells = (string | null)[]

/** `searched` is what decides whether a row is found, `shown` adds what a result needs, and `whole` its record. */
export type Extent = 'searched' | 'shown' | 'whole'

/** A parent's rows as JSON: those that an index holds, and those that may be shown. */
interface ChildSql {
  indexed: string
  visible: string
  values: ValueSql[]
}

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
  /** What a row must meet to be shown to the caller. */
  readonly visible: string
  /** The part of that which depends on the row alone. The rest is asked for each search. */
  readonly indexed: string
  /** The children with conditions of that other kind, and what tells their rows apart. */
  readonly guardedChildren: { key: string; from: string; where: string }[] = []
  readonly inactive: string
  readonly filters: TableFilter[]
  /** Bytes that change when anything that is searched does. */
  readonly version: string
  readonly #key: string[]
  /** For each column of the key. */
  readonly isInteger: boolean[]
  readonly #values: Map<Leaf, ValueSql>
  readonly children: ChildSql[]
  /** The other cells of a row, by their names. */
  readonly #cells: Record<Extent, Map<unknown, string>>

  constructor(
    readonly description: TableDescription,
    readonly catalog: SqliteCatalog,
    readonly secrets: SecretNames,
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
    const meeting = (conditions: Condition[]): string =>
      allOf([...key.map(name => `${relation.column(name)} IS NOT NULL`), relation.condition({ all: conditions })])
    this.visible = description.visible ? allOf([meeting(where), relation.rule(description.visible)]) : meeting(where)
    this.inactive = description.inactive ? `${relation.condition(description.inactive)} IS TRUE` : '0'
    this.indexed = meeting(splitConditions(where).indexed)
    this.filters = filters.map(({ name, value }) => filterOf(name, relation.describe(value)))
    this.children = children.map((child, place) => this.#childSql(child, place))

    const searchedLeaves = textsOf(description).flatMap(leavesOf)
    const role = conversation?.row === 'message' ? [conversation.role] : []
    this.#values = new Map([...searchedLeaves, ...role, ...subtitle.flat()].map(leaf => [leaf, relation.value(leaf)]))
    const ofLeaves = (leaves: Leaf[]): [Leaf, string][] =>
      leaves.map(leaf => [leaf, this.#values.get(leaf)?.text ?? ''])
    const session =
      conversation?.row === 'message' &&
      `substr(${relation.text(conversation.session)}, ${(conversation.prefix?.length ?? 0) + 1})`
    const knownId = knownIdOf(description)
    const extras =
      conversation?.extras?.holds === 'message' ? extrasSql(relation.column(conversation.extras.column)) : {}
    const others: [unknown, string][] = [
      ...filters.map(({ name, value }): [string, string] => [`filter ${name}`, whole(value)]),
      ['inactive', `(${this.inactive})`],
      ['session', session || 'NULL'],
      ['knownId', knownId ? relation.keyText(knownId) : 'NULL'],
      ...Object.entries<string>(extras),
    ]
    const ofChildren = (which: 'indexed' | 'visible'): [unknown, string][] =>
      this.children.map(child => [child, child[which]])
    const searched = new Map([...ofLeaves([...searchedLeaves, ...role]), ...others, ...ofChildren('indexed')])
    const links = linkColumns.map((name): [string, string] => [
      `link ${name}`,
      (name === 'conversation' && session) || whole(plain(name)),
    ])
    const shown = new Map([...searched, ...ofChildren('visible'), ...ofLeaves(subtitle.flat()), ...links])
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
      ...this.children.map(child => child.indexed),
      ...filters.map(({ value }) => whole(value)),
    ])
    const parts = [
      this.inactive,
      ...[...short].map(sql => `ifnull(${sql}, char(29))`),
      ...[...long].map(sql => `iif(octet_length(${sql}) > ${LONG_VALUE}, crc32(${sql}), ifnull(${sql}, char(29)))`),
    ]
    // As bytes, since a key may hold a NUL, at which the driver ends a text.
    this.version = `CAST(concat_ws(char(31), ${parts.join(', ')}) AS BLOB)`
  }

  /** A statement's first two parameters. The driver refuses a value that the statement has no place for. */
  parameters(first: string | null, statement: string, { identity }: Call): (string | null)[] {
    if (hasRules(this.description) && statement.includes('?2'))
      return [first, identity?.user ? JSON.stringify(identity.user) : null]
    return first === null ? [] : [first]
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

  async toRows(stored: StoredRow[], extent: Extent, call: Call): Promise<Row[]> {
    const rows: Row[] = []
    for (const row of stored) {
      rows.push(this.#toRow(row, extent))
      await yieldIfDue(call)
    }
    return rows
  }

  #toRow([id, time, json]: StoredRow, extent: Extent): Row {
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
      time: secondsOf(time),
      valueOf: (leaf: Leaf) => stored(this.#values.get(leaf), text(leaf)),
      children: this.children.map(child => ({
        json: text(child) ?? null,
        rowsOf: (rows: Cells[]) =>
          newestFirst(rows).map(([key, ...row]) => ({
            key: key ?? undefined,
            values: row.map((cell, at) => stored(child.values[at], cell)),
          })),
      })),
      filterTexts: filters.map(({ name, type }) => {
        const value = text(`filter ${name}`) ?? null
        return type === 'time' || type === 'date' ? instantOf(value) : value
      }),
      knownId: text('knownId'),
      isInactive: text('inactive') === '1',
      extras: extrasOf(EXTRA_KINDS.map(kind => text(kind) ?? null) as StoredExtras),
      session: text('session'),
      role: conversation?.row === 'message' ? text(conversation.role) : undefined,
      linkValues: Object.fromEntries(this.linkColumns.map(name => [name, text(`link ${name}`) ?? null])),
      record: text('record'),
      details: text('details'),
    }
    return rowOf(values, description, filters, this.secrets)
  }

  #childSql(description: ChildDescription, place: number): ChildSql {
    const { table, parent, fields, time, where = [], visible: rule, shares = [] } = description
    // The inner select has the table's own name, for its `where`. The outer has another, since it may be the parent's.
    const inner = new RelationSql(table, this.catalog)
    const child = new RelationSql(table, this.catalog, 'child row')
    const values = fields.map(leaf => child.value(leaf))
    const textIn = (relation: RelationSql, value: Value): string =>
      relation.ofValue(value, holder => holder.keyText(value.column))
    const isShared = shares.map(({ own, parents }) => `${textIn(child, own)} IS ${textIn(this.relation, parents)}`)
    const { indexed, asked } = splitConditions(where)
    const { primaryKey, columns } = this.catalog.table(table)
    // Rows that are equal in every column are equally visible.
    const identity = primaryKey.length > 0 ? primaryKey : columns.map(({ name }) => name)
    const keyIn = (own: RelationSql): string =>
      `${place} || ' ' || json_array(${identity.map(name => own.keyText(name)).join(', ')})`
    const visible = allOf([inner.condition({ all: where }), inner.rule(rule)])
    const isGuarded = asked.length > 0 || rule !== undefined
    if (isGuarded) this.guardedChildren.push({ key: keyIn(inner), from: inner.from, where: visible })
    const texts = [isGuarded ? keyIn(child) : 'NULL', ...values.map(({ text }) => text)]
    const row = textsAsJson([time ? child.text(time) : 'NULL', ...texts])
    // In a fixed order, since the row's version is made from it.
    const meeting = (
      condition: string,
    ): string => `(SELECT json_group_array(${row} ORDER BY ${[...texts.slice(1), texts[0]].join(', ')})
      FROM (SELECT * FROM ${inner.from} WHERE ${condition}) AS ${child.name}
      WHERE (${child.columns([parent].flat())}) = (${this.relation.columns(this.#key)}) AND ${allOf(isShared)})`
    return { indexed: meeting(inner.condition({ all: indexed })), visible: meeting(visible), values }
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
