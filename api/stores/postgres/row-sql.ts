// The statements that read whole rows, and how their columns become a `Row`.
import { type Leaf, leavesOf, textsOf } from '../../core/description.ts'
import { readTexts, type Row, type StoredValue } from '../../core/row.ts'
import type { SecretNames } from '../../text/secrets.ts'
import type { ValueSql } from './relation-sql.ts'
import { SecretSql } from './secret-sql.ts'
import type { Parameters } from './sql.ts'
import type { TableSql } from './table-sql.ts'

type Cell = string | null
export type StoredRow = [id: string, sortId: string, time: number | null, ...rest: unknown[]]

export interface RowOptions {
  /** A subquery for the ids of the rows that are wanted, which spares reading other rows' children. */
  ids?: string
  /** SQL for a pattern. A very long text is cut to its start and the stretch around that. */
  around?: string
  withRecord?: boolean
}

const LONG_TEXT = 50_000
/** More than a title or an excerpt shows. */
const KEPT = 2000
/** Starts JSON that has been cut, which no JSON does. */
const CUT = '\x01'

export class RowSql {
  readonly #values: Map<Leaf, ValueSql>
  readonly #children: ValueSql[][]
  readonly #others: [name: string, sql: string][]

  constructor(
    private readonly table: TableSql,
    private readonly secrets: SecretNames,
    private readonly linkColumns: string[],
  ) {
    const { relation, description } = table
    const { owner, conversation } = description
    this.#values = new Map(
      textsOf(description)
        .flatMap(leavesOf)
        .map(leaf => [leaf, relation.value(leaf)]),
    )
    this.#children = table.children.map(child => child.description.fields.map(leaf => child.relation.value(leaf)))
    const others = {
      owner: owner && relation.value(owner).text,
      session:
        conversation?.row === 'message' &&
        `substr(${relation.text(conversation.session)}, ${(conversation.prefix?.length ?? 0) + 1})`,
      role: conversation?.row === 'message' && relation.value(conversation.role).text,
      ended: conversation?.row === 'exchange' && relation.epoch(conversation.ended),
    }
    const ofLink = linkColumns.map(name => [
      `link ${name}`,
      (name === 'conversation' && others.session) || relation.text(name),
    ])
    this.#others = [...Object.entries(others), ...ofLink].filter((entry): entry is [string, string] =>
      Boolean(entry[1]),
    )
  }

  /** Up to and including FROM and its joins. */
  select({ ids, around, withRecord }: RowOptions, parameters: Parameters): string {
    const { table } = this
    const { relation, description } = table
    const secrets = new SecretSql(this.secrets, parameters)
    const titleLeaves = description.titleIsProse ? [] : leavesOf(description.title)
    const cells = (value: ValueSql, leaf?: Leaf): string[] => {
      const isCuttable =
        around &&
        leaf &&
        !value.markup &&
        !titleLeaves.includes(leaf) &&
        (value.format === 'text' || (value.format === 'json' && leaf.kind === 'column' && !value.isRawJson))
      return [isCuttable ? cutAround(value, around, secrets) : value.text, ...(value.name ? [value.name] : [])]
    }
    const children = table.joinChildren(({ relation: own, description: child }) => {
      const texts = child.fields.flatMap(leaf => cells(own.value(leaf), leaf)).join(', ')
      return `json_agg(json_build_array(${texts}) ORDER BY ${[...own.newestFirst(child.time), `ARRAY[${texts}]`].join(', ')})`
    }, ids)
    const columns = [
      relation.text(description.id),
      table.sortId,
      table.epoch,
      ...[...this.#values].flatMap(([leaf, value]) => cells(value, leaf)),
      ...children.values,
      ...this.#others.map(([, sql]) => sql),
      ...(withRecord && description.record ? [relation.text(description.record)] : []),
    ]
    return `SELECT ${columns.join(', ')} FROM ${relation.name} ${children.joins}`
  }

  toRow([id, sortId, time, ...rest]: StoredRow): Row {
    const { description } = this.table
    const cells = rest.values()
    const own = new Map([...this.#values].map(([leaf, value]) => [leaf, takeValue(value, cells)]))
    const children = this.#children.map(values =>
      ((cells.next().value ?? []) as Cell[][]).map(row => {
        const ofChild = row.values()
        return values.map(value => takeValue(value, ofChild))
      }),
    )
    const others = new Map(this.#others.map(([name]) => [name, cells.next().value ?? undefined]))
    const text = (name: string): string | undefined => others.get(name) as string | undefined

    const row: Row = {
      id,
      sortId,
      time,
      ...readTexts(description, id, leaf => own.get(leaf) as StoredValue, children, this.secrets),
      owner: text('owner'),
      linkValues: Object.fromEntries(this.linkColumns.map(name => [name, text(`link ${name}`) ?? null])),
      record: (cells.next().value as Cell | undefined) ?? undefined,
    }
    if (description.conversation?.row === 'message')
      row.message = { session: text('session') ?? '', role: text('role') }
    if (description.conversation?.row === 'exchange') {
      const replied = description.fields.flatMap(leavesOf).some(leaf => own.get(leaf)?.text !== null)
      row.message = { session: id, ended: others.get('ended') as number | undefined, replied }
    }
    return row
  }
}

function takeValue({ format, name }: ValueSql, cells: Iterator<unknown>): StoredValue {
  const text: Cell = cells.next().value
  const isCut = format === 'json' && text?.startsWith(CUT)
  return {
    text: isCut ? (text?.slice(1) ?? '') : text,
    format: isCut ? 'cut JSON' : format,
    name: name && cells.next().value,
  }
}

/** So that a large row costs no large transfer. JSON with a secret comes whole, since only then can that be hidden. */
function cutAround(value: ValueSql, pattern: string, secrets: SecretSql): string {
  const isJson = value.format === 'json'
  const isKept = [`${pattern} IS NULL`, `octet_length(whole) < ${LONG_TEXT}`]
  const holdsSecret = isJson || value.name ? `WHEN ${secrets.mayHoldOne({ ...value, text: 'whole' })} THEN whole` : ''
  return `(SELECT CASE WHEN ${isKept.join(' OR ')} THEN whole ${holdsSecret} ELSE ${isJson ? 'chr(1) || ' : ''}(
      SELECT CASE WHEN at > ${2 * KEPT} THEN left(whole, ${KEPT}) || ' ' || substr(whole, at - ${KEPT}, ${2 * KEPT}) ELSE left(whole, ${3 * KEPT}) END
      FROM strpos(whole, substring(whole FROM ${pattern})) AS at) END FROM (SELECT ${value.text} OFFSET 0) AS once(whole))`
}
