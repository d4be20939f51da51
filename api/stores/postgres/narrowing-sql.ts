// The statement by which a scan finds candidates. It only rules rows out; text/match.ts decides about the rest.
import { bodyOf, knownIdOf, type Leaf, leavesOf, type Text } from '../../core/description.ts'
import type { Query } from '../../core/query.ts'
import type { Coverage, Zone } from '../../text/document.ts'
import { FIT, type Ladder, type Rung } from '../../text/fit.ts'
import { isAscii } from '../../text/fold.ts'
import { foldCase } from '../../text/literal.ts'
import { type Match, RANK } from '../../text/match.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { withoutMarkup } from './markup-sql.ts'
import { exactPattern, idPattern, loosePatterns, shortNamePattern, type Storage } from './patterns.ts'
import type { RelationSql, ValueSql } from './relation-sql.ts'
import { SecretSql } from './secret-sql.ts'
import { allOf, anyOf, type Parameters, type Statement } from './sql.ts'
import type { TableSql } from './table-sql.ts'

/** One SELECT of the statement. */
interface Arm {
  rank: string
  isCertain: string
  joins: string
  conditions: string[]
}

/** SQL for whether a row may match. */
export class NarrowingSql {
  readonly #secrets: SecretSql
  readonly #body: ValueSql[]
  readonly #children: { joins: string; values: string[] }
  readonly #title: ValueSql[]
  readonly #storage: Storage
  readonly #bound = new Map<string, string>()

  constructor(
    private readonly table: TableSql,
    secrets: SecretNames,
    private readonly parameters: Parameters,
    coverage: Coverage = 'full',
  ) {
    const { relation, description, children } = table
    const { title, meta = [] } = description
    const fields = bodyOf(description)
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
    this.#storage = storageOf(all, isPieced)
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
    const eligible = table.filtered(query, parameters)
    const count = parameters.add(limit, 'int')
    const select = ({ rank, isCertain, joins, conditions }: Arm): string => `(
      SELECT ${table.key.text}, ${table.key.sortText}, ${table.epoch}, ${rank}, ${isCertain}
      FROM ${table.relation.name} ${joins} WHERE ${allOf([eligible, ...conditions, ...this.#from(query, rank, isCertain)])}
      ORDER BY 4, ${table.order} LIMIT ${count})`
    const arms = (match.by === 'fit' ? this.#ladderArms(match) : this.#matchArms({ ...query, match })).map(select)
    // UNION ALL runs its arms in order and stops at the limit, so no body is read when titles fill the page.
    return { text: `SELECT * FROM (${arms.join(' UNION ALL ')}) AS arms LIMIT ${count}`, values: parameters.values }
  }

  #matchArms(query: Query & { match: Match }): Arm[] {
    const { table, parameters } = this
    const { match } = query
    const exact =
      match.by === 'literal' && !query.except?.length
        ? exactPattern(match.text, table.catalog.contents.encoding)
        : undefined
    const patterns = this.#patterns(match)
    const inTitle = `${this.#joined(this.#title)} ~ ALL(${patterns})`
    const byTitle = { ...this.#titleRank(query, exact), joins: '', conditions: [inTitle] }
    if (this.#body.length + this.#children.values.length === 0) return [byTitle]

    const plainBody = this.#body.filter(isPlain).map(({ text }) => text)
    const inPlainBody =
      exact && plainBody.length > 0
        ? `concat_ws(chr(2), ${plainBody.join(', ')}) ~ ${parameters.add(exact, 'text')}`
        : 'false'
    const elsewhere = this.#joined(
      match.by === 'words' ? [...this.#title, ...this.#body] : this.#body,
      this.#children.values,
    )
    const conditions = [`${elsewhere} ~ ALL(${patterns})`, `NOT ${inTitle}`]
    return [byTitle, { rank: String(RANK.elsewhere), isCertain: inPlainBody, joins: this.joins, conditions }]
  }

  /** Each row gets the rank of the first rung that it may be on. */
  #ladderArms({ id, rungs, widest }: Ladder): Arm[] {
    const { table, parameters } = this
    const { encoding } = table.catalog.contents
    const title = this.#joined(this.#title)
    const isOfTitle = (zones: Zone[]): boolean => zones.every(zone => zone === 'title')
    const mayBeOn = ({ match, zones, name }: Rung): string => {
      const short =
        name && ['text', 'jsonb'].includes(this.#storage) ? shortNamePattern(name.text, encoding) : undefined
      const has = (text: string): string =>
        allOf([
          ...(short ? [`${text} ~ ${parameters.add(short, 'text')}`] : []),
          `${text} ~ ALL(${this.#patterns(match)})`,
        ])
      if (isOfTitle(zones)) return has('texts.title')
      if (!short) return has(`(texts.title || chr(2) || texts.rest)`)
      return `EXISTS (SELECT FROM unnest(string_to_array(texts.rest, chr(2))) AS fields(field) WHERE ${has('field')})`
    }
    const knownId = table.description.isFoundById && knownIdOf(table.description)
    const byId =
      id && knownId ? [`${table.relation.text(knownId)} ~ ${parameters.add(idPattern(id, encoding), 'text')}`] : []
    const rankAmong = (some: Rung[], rest: string): string => {
      const cases = [
        ...byId.map(test => `WHEN ${test} THEN ${FIT.id}`),
        ...some.map(rung => `WHEN ${mayBeOn(rung)} THEN ${rung.rank}`),
      ]
      return `(SELECT CASE ${cases.join(' ')} ELSE ${FIT.synonymInRow} END::float8
        FROM (SELECT ${title}, ${rest} OFFSET 0) AS texts(title, rest))`
    }
    // A row with an ASCII query as it is typed has all its words too.
    const needed = widest.filter(match => match.by === 'words' || !isAscii(match.text))
    const mayMatch = anyOf([...byId, ...needed.map(match => this.inRow(match))])
    const all = {
      rank: rankAmong(rungs, this.#joined(this.#body, this.#children.values)),
      isCertain: 'false',
      joins: this.joins,
      conditions: [mayMatch],
    }

    // The rows on the first rungs go first, since their titles tell. With one rank, an index on time can end the scan at a page.
    const ofTitle = rungs.slice(
      0,
      rungs.findIndex(({ zones }) => !isOfTitle(zones)),
    )
    const leading = ofTitle[0]?.name || byId.length > 0 ? ofTitle : ofTitle.slice(0, 1)
    const [first] = leading
    if (!first) return [all]
    const rank = leading.length + byId.length === 1 ? `${first.rank}::float8` : rankAmong(leading, `''`)
    const inTitle = [...new Set(leading.map(({ match }) => `${title} ~ ALL(${this.#patterns(match)})`))]
    const isLeading = allOf([
      anyOf([...byId, ...inTitle]),
      ...(leading.some(({ name }) => name) ? [`${rankAmong(leading, `''`)} < ${FIT.synonymInRow}`] : []),
    ])
    return [
      { rank, isCertain: 'false', joins: '', conditions: [isLeading] },
      { ...all, conditions: [mayMatch, `NOT (${isLeading})`] },
    ]
  }

  /** No worse than the rank that the row turns out to have. */
  #titleRank(
    { match, proseRank = RANK.equalsTitle }: Query & { match: Match },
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
    const isAfter = `(${rank}, -coalesce(${table.epoch}, '-Infinity'), ${table.key.sortText}) >= (${bounds.join(', ')})`
    return [anyOf([isAfter, `${rank} < ${RANK.elsewhere} AND NOT ${isCertain}`])]
  }

  #patterns(match: Match): string {
    const patterns = loosePatterns(match, this.#storage, this.table.catalog.contents.encoding)
    // Each by itself: in an array, their many backslashes would all have to be escaped.
    const places = patterns.map(pattern => {
      const place = this.#bound.get(pattern) ?? this.parameters.add(pattern, 'text')
      this.#bound.set(pattern, place)
      return place
    })
    return `ARRAY[${places.join(', ')}]::text[]`
  }

  #joined(values: ValueSql[], more: string[] = []): string {
    const texts = values.map(value => withoutMarkup(this.#secrets.without(value), value.markup))
    return `concat_ws(chr(2), ${[...texts, ...more].join(', ') || `''`}) COLLATE "C"`
  }
}

function isPlain({ format, name, markup }: ValueSql): boolean {
  return format === 'text' && !name && !markup
}

function storageOf(values: ValueSql[], isPieced: boolean): Storage {
  if (values.some(value => value.markup)) return 'markup'
  if (isPieced || values.some(value => value.isRawJson)) return 'json'
  return values.some(value => value.format !== 'text') ? 'jsonb' : 'text'
}

/** A text as one value if SQL can put it together, and otherwise its pieces. */
function valuesOf(text: Text, relation: RelationSql): ValueSql[] {
  if (!('parts' in text)) return [relation.value(text)]
  const pieces = leavesOf(text).map(leaf => relation.value(leaf))
  if (pieces.length === 1 || !pieces.every(isPlain)) return pieces
  const parts = text.parts.map(part => `nullif(${valuesOf(part, relation)[0]?.text}, '')`).join(', ')
  return [{ text: text.kind === 'joined' ? `concat_ws(' ', ${parts})` : `coalesce(${parts})`, format: 'text' }]
}
