// The statements that read whole rows, and how their columns become a `Row`.
import { EXTRA_KINDS } from '../../contract/answers.ts'
import { knownIdOf, type Leaf, leavesOf, textsOf } from '../../core/description.ts'
import { extrasOf, type StoredExtras } from '../../core/extras.ts'
import { LONGEST_VALUE } from '../../core/limits.ts'
import type { Row, StoredChild, StoredValue } from '../../core/row.ts'
import { rowOf } from '../../core/stored-row.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { extrasSql } from './extras-sql.ts'
import type { ValueSql } from './relation-sql.ts'
import { literal, Parameters } from './sql.ts'
import type { TableSql } from './table-sql.ts'

type Cell = string | null
export type StoredRow = [id: string, time: number | null, ...rest: unknown[]]

export interface RowOptions {
  /** All that any caller may see, and without the subtitle and the link's columns. */
  forIndex?: boolean
  withExtras?: boolean
  withRecord?: boolean
}

/** What is searched of a row, and of a row of each child. */
export interface SearchedCells {
  own: string[]
  children: string[][]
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
      inactive: table.inactive,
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

    this.#subtitle = new Map(subtitle.flat().map(leaf => [leaf, relation.value(leaf)]))
    const linkText = (name: string): string => {
      const lookup = linked.find(own => own.name === name)
      return lookup ? relation.value(lookup).text : (name === 'conversation' && others.session) || relation.text(name)
    }
    this.#links = new Map(linkColumns.map(name => [name, linkText(name)]))
  }

  cellsOf(withExtras = false): SearchedCells {
    const { table } = this
    const place = withExtras && table.description.conversation?.extras
    const extras = place ? extrasSql(place, table.relation) : {}
    return {
      own: [
        table.epoch,
        ...[...this.#values.values()].flatMap(cellsOf),
        ...this.#others.map(([, sql]) => sql),
        ...(table.description.conversation ? EXTRA_KINDS.map(kind => extras[kind] ?? 'NULL') : []),
      ],
      children: table.children.map(({ key }, at) => [
        ...(this.#children[at] ?? []).flatMap(cellsOf),
        ...(key ? [key] : []),
      ]),
    }
  }

  /** For the rows whose ids are in `$1`, which `parameters` has already. */
  select({ forIndex = false, withExtras, withRecord }: RowOptions, parameters = new Parameters()): string {
    const { table } = this
    const { relation, description, key } = table
    const cells = this.cellsOf(withExtras)
    const isWanted = key.isOneOf('$1')
    const children = table.joinChildren(
      `SELECT ${key.columns} FROM ${relation.name} WHERE ${isWanted}`,
      child => (forIndex ? child.indexed : table.childVisible(child, parameters)),
      (child, at) => {
        const texts = cells.children[at]?.join(', ')
        const order = [...child.relation.newestFirst(child.description.time), `ARRAY[${texts}]`].join(', ')
        return limited(`json_agg(json_build_array(${texts}) ORDER BY ${order})::text`)
      },
    )
    const shown = [...[...this.#subtitle.values()].map(({ text }) => limited(text)), ...this.#links.values()]
    const columns = [
      key.text,
      ...cells.own,
      ...children.values,
      ...shown.map(sql => (forIndex ? 'NULL' : sql)),
      ...(withRecord && description.record ? [relation.text(description.record), this.#details].map(limited) : []),
    ]
    return `SELECT ${columns.join(', ')} FROM ${relation.name} ${children.joins} WHERE ${isWanted} AND ${forIndex ? table.indexed : table.visible(parameters)}`
  }

  get #details(): string {
    const { relation, description } = this.table
    const members = description.details?.map(name => `${literal(name)}, ${relation.column(name)}`)
    return members ? `json_build_object(${members.join(', ')})::text` : 'NULL'
  }

  toRow([id, time, ...rest]: StoredRow): Row {
    const { description } = this.table
    const cells = rest.values()
    const next = (): Cell => cells.next().value as Cell
    const own = new Map<Leaf, StoredValue>()
    for (const [leaf, value] of this.#values) own.set(leaf, takeValue(value, cells))
    const others = new Map(this.#others.map(([name]) => [name, cells.next().value ?? undefined]))
    const text = (name: string): string | undefined => others.get(name) as string | undefined
    const extras = description.conversation && extrasOf(EXTRA_KINDS.map(next) as StoredExtras)
    const children = this.#children.map(values => ({
      json: next(),
      rowsOf: (rows: Cell[][]) => rows.map(row => childOf(values, row)),
    }))
    for (const [leaf, value] of this.#subtitle) own.set(leaf, takeValue(value, cells))
    const linkValues = Object.fromEntries([...this.#links.keys()].map(name => [name, next()]))

    const filters = this.table.filters.map(({ filter }) => filter)
    const values = {
      id,
      time,
      valueOf: (leaf: Leaf) => own.get(leaf) as StoredValue,
      children,
      filterTexts: filters.map(({ name }) => text(`filter ${name}`) ?? null),
      knownId: typeof description.id === 'string' ? id : text('knownId'),
      isInactive: others.get('inactive') === true,
      owner: text('owner'),
      session: text('session'),
      role: text('role'),
      ended: others.get('ended') as number | undefined,
      extras,
      linkValues,
      record: next() ?? undefined,
      details: next() ?? undefined,
    }
    return rowOf(values, description, filters, this.secrets)
  }
}

function cellsOf({ text, name }: ValueSql): string[] {
  return [limited(text), ...(name ? [name] : [])]
}

function takeValue({ format, name, isRawJson }: ValueSql, cells: Iterator<unknown>): StoredValue {
  const text: Cell = cells.next().value ?? null
  return { text, format, isAsPrinted: !isRawJson, name: name && cells.next().value }
}

function childOf(values: ValueSql[], row: Cell[]): StoredChild {
  const cells = row.values()
  return { values: values.map(value => takeValue(value, cells)), key: cells.next().value ?? undefined }
}

/** One character more than is searched, which tells that there is more. */
function limited(text: string): string {
  return `left(${text}, ${LONGEST_VALUE + 1})`
}
