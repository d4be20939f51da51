// The statement by which a scan finds candidates. It only rules rows out; text/match.ts decides about the rest.
import { type Leaf, leavesOf, type Text } from '../../core/description.ts'
import type { Query } from '../../core/query.ts'
import { foldCase } from '../../text/literal.ts'
import { type Coverage, type Match, RANK } from '../../text/match.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { exactPattern, type JsonKind, loosePatterns, UNKNOWN_TEXT } from './patterns.ts'
import type { RelationSql, ValueSql } from './relation-sql.ts'
import { allOf, anyOf, Parameters, type Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

/** The separators of a secret name that are the same in every locale, and cannot end a JSON string. */
const SEPARATOR = String.raw`[ !#-/:-@\[\]-\`{-~]`
const JSON_SCALAR = String.raw`"(?:[^"\\]|\\.)*"|[-+.\w]+`

/** SQL for whether a row may match. */
export class NarrowingSql {
  readonly #secrets: SecretSql
  readonly #body: ValueSql[]
  readonly #children: { joins: string; values: string[] }
  readonly #title: ValueSql[]
  readonly #json: JsonKind

  constructor(
    private readonly table: TableSql,
    secrets: SecretNames,
    private readonly parameters: Parameters,
    coverage: Coverage = 'full',
  ) {
    const { relation, description, children } = table
    const { title, fields, meta = [] } = description
    this.#secrets = new SecretSql(secrets, parameters)
    this.#title = valuesOf(title, relation)
    this.#body = { names: [], content: fields, full: [...fields, ...meta] }[coverage].flatMap(text =>
      valuesOf(text, relation),
    )
    const ofChild = (own: RelationSql, leaves: Leaf[]): ValueSql[] => leaves.map(leaf => own.value(leaf))
    this.#children =
      coverage === 'names'
        ? { joins: '', values: [] }
        : table.joinChildren(
            child => `string_agg(${this.#joined(ofChild(child.relation, child.description.fields))}, chr(2))`,
          )
    const all = [
      ...this.#title,
      ...this.#body,
      ...children.flatMap(child => ofChild(child.relation, child.description.fields)),
    ]
    const isPieced = [title, ...fields].some(text => valuesOf(text, relation).length > 1)
    this.#json =
      isPieced || all.some(value => value.isRawJson)
        ? 'json'
        : all.some(value => value.format !== 'text')
          ? 'jsonb'
          : 'none'
  }

  /** Goes after the table in FROM, for `inRow`. */
  get joins(): string {
    return this.#children.joins
  }

  inRow(match: Match): string {
    return `${this.#joined([...this.#title, ...this.#body], this.#children.values)} ~ ALL(${this.#patterns(match)})`
  }

  /** Candidates as `[id, sortId, time, rank, isCertain]`, the first `limit` in order. */
  candidates(query: Query, limit: number): Statement {
    const { table, parameters } = this
    const { match } = query
    const exact =
      match.by === 'literal' && !query.except?.length
        ? exactPattern(match.text, table.catalog.contents.encoding)
        : undefined
    const eligible = table.filtered(query, parameters)
    const count = parameters.add(limit, 'int')
    const patterns = this.#patterns(match)
    const inTitle = `${this.#joined(this.#title)} ~ ALL(${patterns})`

    const best = (rank: string, isCertain: string, joins: string, conditions: string[]): string => `(
      SELECT ${table.relation.text(table.description.id)}, ${table.sortId}, ${table.epoch}, ${rank}, ${isCertain}
      FROM ${table.relation.name} ${joins} WHERE ${allOf([eligible, ...conditions, ...this.#from(query, rank, isCertain)])}
      ORDER BY 4, ${table.order} LIMIT ${count})`
    const { rank, isCertain } = this.#titleRank(query, exact)
    const byTitle = best(rank, isCertain, '', [inTitle])
    if (this.#body.length + this.#children.values.length === 0) return { text: byTitle, values: parameters.values }

    const plainBody = this.#body.filter(isPlain).map(({ text }) => text)
    const inPlainBody =
      exact && plainBody.length > 0
        ? `concat_ws(chr(2), ${plainBody.join(', ')}) ~ ${parameters.add(exact, 'text')}`
        : 'false'
    const elsewhere = this.#joined(
      match.by === 'words' ? [...this.#title, ...this.#body] : this.#body,
      this.#children.values,
    )
    const byBody = best(String(RANK.elsewhere), inPlainBody, this.joins, [
      `${elsewhere} ~ ALL(${patterns})`,
      `NOT ${inTitle}`,
    ])
    // UNION ALL runs its arms in order and stops at the limit, so no body is read when titles fill the page.
    return { text: `${byTitle} UNION ALL ${byBody} LIMIT ${count}`, values: parameters.values }
  }

  /** No worse than the rank that the row turns out to have. */
  #titleRank(
    { match, proseRank = RANK.equalsTitle }: Query,
    exact: string | undefined,
  ): { rank: string; isCertain: string } {
    const [only, ...others] = this.#title
    const isProse = this.table.description.titleIsProse
    const best = String(isProse ? proseRank : RANK.equalsTitle)
    if (!only || others.length > 0 || !isPlain(only) || match.by !== 'literal')
      return { rank: best, isCertain: 'false' }

    const has = (pattern: string): string => `coalesce(${only.text} ~ ${this.parameters.add(pattern, 'text')}, false)`
    if (isProse) return { rank: best, isCertain: exact ? has(exact) : 'false' }
    const needle = foldCase(match.text)
    // Bytes, in a database whose characters are those.
    const mayEqual = `length(${only.text}) BETWEEN ${[...needle].length} AND ${exact ? [...needle].length : Buffer.byteLength(needle) * 2}`
    if (!exact)
      return {
        rank: `CASE WHEN ${mayEqual} THEN ${RANK.equalsTitle} ELSE ${RANK.startsTitleWord} END`,
        isCertain: 'false',
      }

    // Beyond ASCII, this cannot tell whether the character before the match is a letter.
    const mayStartWord = has(`(?:^|[^a-zA-Z0-9])${exact}`)
    const startsWord = has(String.raw`(?:^|[\u0001-/:-@\[-\`{-~])${exact}`)
    return {
      rank: `CASE WHEN ${mayEqual} THEN ${RANK.equalsTitle} WHEN ${mayStartWord} THEN ${RANK.startsTitleWord} ELSE ${RANK.inTitle} END`,
      isCertain: `(${startsWord} OR ${has(exact)} AND NOT ${mayStartWord})`,
    }
  }

  /** A row that may yet turn out to rank lower is kept. */
  #from({ from }: Query, rank: string, isCertain: string): string[] {
    if (!from) return []
    const { table, parameters } = this
    const bounds = [
      parameters.add(from.rank, 'float8'),
      parameters.add(String(-(from.time ?? -Infinity)), 'float8'),
      parameters.add(from.sortId, 'text'),
    ]
    const isAfter = `(${rank}, -coalesce(${table.epoch}, '-Infinity'), ${table.sortId}) >= (${bounds.join(', ')})`
    return [anyOf([isAfter, `${rank} < ${RANK.elsewhere} AND NOT ${isCertain}`])]
  }

  #patterns(match: Match): string {
    return this.parameters.add(loosePatterns(match, this.#json, this.table.catalog.contents.encoding), 'text[]')
  }

  #joined(values: ValueSql[], more: string[] = []): string {
    return `concat_ws(chr(2), ${[...values.map(value => this.#secrets.without(value)), ...more].join(', ')}) COLLATE "C"`
  }
}

/**
 * Keeps secret values from the query's patterns, since the time that a search takes would otherwise tell of them.
 * It may leave out too little only by making the row a candidate. What is hidden from the caller is text/json.ts's job.
 */
export class SecretSql {
  readonly #ending: string
  readonly #bound = new Map<string, string>()

  constructor(
    secrets: SecretNames,
    private readonly parameters: Parameters,
  ) {
    this.#ending = secrets.pattern(SEPARATOR)
  }

  mayHoldOne({ text, name }: ValueSql): string {
    return anyOf([`${text} ~* ${this.#bind(`${this.#ending}"\\s*:`)}`, ...(name ? [this.#isSecret(name)] : [])])
  }

  without({ text, format, name, isRawJson }: ValueSql): string {
    const member = `${this.#ending}"\\s*:\\s*`
    const cases = [
      ...(name ? [`WHEN ${this.#isSecret(name)} THEN NULL`] : []),
      ...(isRawJson ? [`WHEN ${text} ~ ${this.#bind(String.raw`\\[u/]`)} THEN ${UNKNOWN_TEXT}`] : []),
    ]
    if (format === 'text') return cases.length > 0 ? `CASE ${cases.join(' ')} ELSE ${text} END` : text
    return `(SELECT CASE ${cases.join(' ')} WHEN json !~* ${this.#bind(member)} THEN json WHEN json ~* ${this.#bind(`${member}[[{]`)} THEN ${UNKNOWN_TEXT}
      ELSE regexp_replace(json, ${this.#bind(`(${member})(?:${JSON_SCALAR})`)}, E'\\\\1', 'gi') END FROM (SELECT ${text} OFFSET 0) AS once(json))`
  }

  #isSecret(name: string): string {
    return `${name} ~* ${this.#bind(`${this.#ending}$`)}`
  }

  #bind(pattern: string): string {
    const place = this.#bound.get(pattern) ?? this.parameters.add(pattern, 'text')
    this.#bound.set(pattern, place)
    return place
  }
}

function isPlain({ format, name }: ValueSql): boolean {
  return format === 'text' && !name
}

/** A text as one value if SQL can put it together, and otherwise its pieces. */
function valuesOf(text: Text, relation: RelationSql): ValueSql[] {
  if (!('parts' in text)) return [relation.value(text)]
  const pieces = leavesOf(text).map(leaf => relation.value(leaf))
  if (pieces.length === 1 || !pieces.every(isPlain)) return pieces
  const parts = text.parts.map(part => `nullif(${valuesOf(part, relation)[0]?.text}, '')`).join(', ')
  return [{ text: text.kind === 'joined' ? `concat_ws(' ', ${parts})` : `coalesce(${parts})`, format: 'text' }]
}
