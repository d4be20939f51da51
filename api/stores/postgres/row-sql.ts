// The statements that read whole rows, and how their columns become a `Row`.
import { knownIdOf, type Leaf, leavesOf, textsOf } from '../../core/description.ts'
import { LONGEST_VALUE } from '../../core/limits.ts'
import type { Row, StoredValue } from '../../core/row.ts'
import { rowOf } from '../../core/stored-row.ts'
import type { SecretNames } from '../../text/secrets.ts'
import type { ValueSql } from './relation-sql.ts'
import { literal, type Parameters } from './sql.ts'
import type { TableSql } from './table-sql.ts'

type Cell = string | null
export type StoredRow = [id: string, sortId: string, time: number | null, ...rest: unknown[]]

export interface RowOptions {
  /** A subquery for the ids of the rows that are wanted, which spares reading other rows' children. */
  ids?: string
  withRecord?: boolean
  /** With the subtitle and the link's columns, which only a result needs. */
  isShown?: boolean
}

export class RowSql {
  readonly #values: Map<Leaf, ValueSql>
  readonly #children: ValueSql[][]
  readonly #others: [name: string, sql: string][]
  readonly #subtitle: Map<Leaf, ValueSql>
  readonly #links: Map<string, string>

  constructor(
    private readonly table: TableSql,
    private readonly secrets: SecretNames,
    linkColumns: string[],
  ) {
    const { relation, description } = table
    const { owner, conversation, subtitle = [], linked = [] } = description
    const knownId = knownIdOf(description)
    this.#values = new Map(
      textsOf(description)
        .flatMap(leavesOf)
        .map(leaf => [leaf, relation.value(leaf)]),
    )
    this.#children = table.children.map(child => child.description.fields.map(leaf => child.relation.value(leaf)))
    const others = {
      knownId: knownId && knownId !== description.id && relation.text(knownId),
      owner: owner && relation.value(owner).text,
      session:
        conversation?.row === 'message' &&
        `substr(${relation.text(conversation.session)}, ${(conversation.prefix?.length ?? 0) + 1})`,
      role: conversation?.row === 'message' && relation.value(conversation.role).text,
      ended: conversation?.row === 'exchange' && relation.epoch(conversation.ended),
    }
    const ofFilters = table.filters.map(({ filter, text }) => [`filter ${filter.name}`, text])
    this.#others = [...Object.entries(others), ...ofFilters].filter((entry): entry is [string, string] =>
      Boolean(entry[1]),
    )
    this.#subtitle = new Map(subtitle.map(leaf => [leaf, relation.value(leaf)]))
    const linkText = (name: string): string => {
      const lookup = linked.find(own => own.name === name)
      return lookup ? relation.value(lookup).text : (name === 'conversation' && others.session) || relation.text(name)
    }
    this.#links = new Map(linkColumns.map(name => [name, linkText(name)]))
  }

  /** Up to and including FROM and its joins. */
  select({ ids, withRecord, isShown }: RowOptions): string {
    const { table } = this
    const { relation, description } = table
    const cells = (value: ValueSql): string[] => [limited(value.text), ...(value.name ? [value.name] : [])]
    const children = table.joinChildren(({ relation: own, description: child }) => {
      const texts = child.fields.flatMap(leaf => cells(own.value(leaf))).join(', ')
      const order = [...own.newestFirst(child.time), `ARRAY[${texts}]`].join(', ')
      return limited(`json_agg(json_build_array(${texts}) ORDER BY ${order})::text`)
    }, ids)
    const shown = [...[...this.#subtitle.values()].map(({ text }) => limited(text)), ...this.#links.values()]
    const columns = [
      table.key.text,
      table.key.sortText,
      table.epoch,
      ...[...this.#values].flatMap(([, value]) => cells(value)),
      ...children.values,
      ...this.#others.map(([, sql]) => sql),
      ...shown.map(sql => (isShown ? sql : 'NULL')),
      ...(withRecord && description.record ? [relation.text(description.record), this.#details].map(limited) : []),
    ]
    return `SELECT ${columns.join(', ')} FROM ${relation.name} ${children.joins}`
  }

  get #details(): string {
    const { relation, description } = this.table
    const members = description.details?.map(name => `${literal(name)}, ${relation.column(name)}`)
    return members ? `json_build_object(${members.join(', ')})::text` : 'NULL'
  }

  toRow([id, sortId, time, ...rest]: StoredRow): Row {
    const { description } = this.table
    const cells = rest.values()
    const own = new Map([...this.#values].map(([leaf, value]) => [leaf, takeValue(value, cells)]))
    const children = this.#children.map(values => ({
      json: cells.next().value as Cell,
      valuesOf: (rows: Cell[][]) =>
        rows.map(row => {
          const ofChild = row.values()
          return values.map(value => takeValue(value, ofChild))
        }),
    }))
    const others = new Map(this.#others.map(([name]) => [name, cells.next().value ?? undefined]))
    const text = (name: string): string | undefined => others.get(name) as string | undefined
    for (const [leaf, value] of this.#subtitle) own.set(leaf, takeValue(value, cells))
    const linkValues = Object.fromEntries([...this.#links.keys()].map(name => [name, cells.next().value as Cell]))
    const [record, details] = [...cells] as Cell[]
    const filters = this.table.filters.map(({ filter }) => filter)
    const values = {
      id,
      sortId,
      time,
      valueOf: (leaf: Leaf) => own.get(leaf) as StoredValue,
      children,
      filterTexts: filters.map(({ name }) => text(`filter ${name}`) ?? null),
      knownId: typeof description.id === 'string' ? id : text('knownId'),
      owner: text('owner'),
      session: text('session'),
      role: text('role'),
      ended: others.get('ended') as number | undefined,
      linkValues,
      record: record ?? undefined,
      details: details ?? undefined,
    }
    return rowOf(values, description, filters, this.secrets)
  }
}

function takeValue({ format, name, isRawJson }: ValueSql, cells: Iterator<unknown>): StoredValue {
  const text: Cell = cells.next().value ?? null
  return { text, format, isAsPrinted: !isRawJson, name: name && cells.next().value }
}

/** One character more than is searched, which tells that there is more. */
function limited(text: string): string {
  return `left(${text}, ${LONGEST_VALUE + 1})`
}
