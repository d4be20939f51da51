import { type Call, yieldIfDue } from '../core/call.ts'
import type { Tracking } from '../core/changes.ts'
import { messageOf, StaleTable } from '../core/errors.ts'
import { type FilterTest, type TableFilter, testsFor } from '../core/filters.ts'
import type { Vectors } from '../core/meaning.ts'
import type { Query } from '../core/query.ts'
import type { Conversations, Cursor, MatchingRow, MessageFilters, Postings, Table } from '../core/source.ts'
import type { Zone } from '../text/document.ts'
import type { Lexicon } from '../text/lexicon.ts'
import { foldCase } from '../text/literal.ts'
import type { Match } from '../text/match.ts'
import type { EmbeddedFile } from './embeddings/embedded-file.ts'
import { anyOf, type Expression, Expressions, NO_DOC } from './expression.ts'
import type { Bookmark } from './file/candidates.ts'
import { LAST_DOC, MIDDLE_DOC } from './file/format.ts'
import type { MessageBookmark } from './file/messages.ts'
import type { OpenFile } from './open-file.ts'
import type { ArgumentsOf, Operation, ResultOf } from './thread.ts'
import { filterExpression, tiersOf } from './tiers.ts'
import { allWords, visibleWords } from './visible-words.ts'

/** Listing the rows that a caller may see takes about as long, for so many rows, as checking one candidate. */
const ROWS_PER_CANDIDATE = 150
/** The first slice of messages is short, since a search may need no more. */
const FIRST_MESSAGES = 100

/** For one search, a table whose candidates come from its file. Its rows are still read from the store, as the caller. */
export class IndexedTable implements Table {
  readonly name: string
  readonly language: string
  readonly proseTitle: string | undefined
  readonly hasDates: boolean | undefined
  readonly isFoundById: boolean | undefined
  readonly filters: TableFilter[]
  readonly conversations: Conversations | undefined
  readonly vectors: Vectors | undefined
  readonly read: Table['read']
  lag: Table['lag']
  /** The rows that the caller may see, once a step of the search has asked. */
  #visible: string[] | undefined
  #listing: Promise<string[]> | undefined
  /** The store lets the caller see every row that the file has, but for its tests. */
  readonly #hasAccess: boolean
  readonly #tests: FilterTest[]

  /** `onLookup` is told of each. */
  constructor(
    table: Table,
    readonly tracking: Tracking,
    private readonly file: OpenFile,
    caller: Call,
    private readonly onLookup: () => void,
    embedded?: EmbeddedFile,
  ) {
    const { conversations } = table
    this.name = table.name
    this.language = table.language
    this.proseTitle = table.proseTitle
    this.isFoundById = table.isFoundById
    this.hasDates = table.hasDates
    this.filters = table.filters ?? []
    this.#hasAccess = tracking.view(caller) === 'all'
    this.#tests = testsFor(this.filters, caller.identity?.tests)
    this.read = (ids, options, call) => table.read(ids, options, call)
    this.vectors = embedded && {
      catchUp: waitMs => embedded.catchUp(waitMs),
      nearest: async (query, count, call) => {
        this.onLookup()
        const tests = [...(query.tests ?? []), ...this.#tests]
        // Ids that come with the query have been read as the caller.
        const ids = query.ids ?? (this.#hasAccess ? undefined : await this.#visibleIds(call))
        call.signal.throwIfAborted()
        return embedded.nearest({ ...query, tests, ids }, count)
      },
    }
    const zones: Zone[] = conversations?.row === 'exchange' ? ['title', 'body'] : ['title']
    this.conversations = conversations && {
      row: conversations.row,
      matching: (matches, filters, call) => this.#messages(matches, filters, zones, call),
      count: this.#seesAll ? (text, call) => this.#messageCount(text, zones, call) : undefined,
      withExtras: (query, call) => conversations.withExtras(query, call),
      idsIn: (session, call) => conversations.idsIn(session, call),
      newest: call => conversations.newest(call),
      longest: call => conversations.longest(call),
      sessions: (ids, call) => conversations.sessions(ids, call),
      places: (entries, call) => conversations.places(entries, call),
    }
  }

  candidates(asked: Query): Cursor {
    const query = { ...asked, tests: [...(asked.tests ?? []), ...this.#tests] }
    const isProse = this.proseTitle !== undefined
    const { expressions, since } = this.#expressions()
    const { rowCount } = this.file
    // Where the caller sees many of the rows, checking candidates is quicker than skipping the others.
    const ifFew = (ids?: string[]): string[] | undefined => (ids && ids.length < rowCount / 4 ? ids : undefined)
    const visibleIds = this.#hasAccess ? undefined : ifFew(this.#visible)
    const tiers = tiersOf(query, this, expressions, filterExpression(this.filters, query.tests))
    const lookup = { query, isProse, tiers, visibleIds }
    const areVisible = this.#hasAccess || visibleIds !== undefined
    const offered = new Set<string>()
    let bookmark: Bookmark | undefined = lookup.tiers.length > 0 ? { since, tier: 0 } : undefined
    this.onLookup()
    return {
      next: async (count, call) => {
        const found = bookmark && (await this.#ask(call, 'candidates', lookup, bookmark, count))
        bookmark = found?.bookmark
        // A caller who may not read the table is refused whether or not it has a match, or that would tell.
        if (!areVisible && offered.size === 0 && !found?.candidates.length) await this.read([], {}, call)
        const candidates = (found?.candidates ?? []).filter(({ id }) => !offered.has(id) && offered.add(id))
        return {
          candidates: areVisible ? candidates : candidates.map(own => ({ ...own, isCertain: false })),
          rest: found?.rest,
        }
      },
      narrow: async (count, call) => {
        if (areVisible) return false
        const isWorthIt = count * ROWS_PER_CANDIDATE > rowCount || (await this.tracking.knowsVisibleIds?.(call))
        return Boolean(isWorthIt) && ifFew(await this.#visibleIds(call)) !== undefined
      },
    }
  }

  async postings(stems: string[], call: Call): Promise<Postings> {
    this.onLookup()
    const visibleIds = this.#seesAll ? undefined : await this.#visibleIds(call)
    const { lengths, ...stored } = await this.file.inTurn(() => this.#ask(call, 'postings', stems, visibleIds))
    const places = new Map<number, number>()
    for (let at = 0; at < lengths.length; at += 3) places.set(lengths[at] as number, at)
    await yieldIfDue(call)
    return {
      ...stored,
      lengthOf: (doc, part) => lengths[(places.get(doc) ?? 0) + (part === 'title' ? 1 : 2)] ?? 0,
      entries: (docs, later) => this.#ask(later, 'entries', docs),
    }
  }

  async lexicons(call: Call): Promise<Lexicon[]> {
    return this.#seesAll ? allWords(this.file) : visibleWords(this.file, await this.#visibleIds(call), call)
  }

  async *#messages(
    matches: Match[],
    { exactOnly, ...filters }: MessageFilters,
    zones: Zone[],
    call: Call,
  ): AsyncGenerator<MatchingRow[]> {
    this.onLookup()
    const { expressions, since } = this.#expressions()
    const inZone = (match: Match, zone: Zone): Expression =>
      exactOnly && match.by === 'literal'
        ? expressions.literal(foldCase(match.text), zone, 'as whole words')
        : expressions.within(match, [zone])
    const lookup = { matches, filters, expression: anyOf(matches.flatMap(own => zones.map(zone => inZone(own, zone)))) }
    const visible = this.#seesAll ? undefined : new Set(await this.#visibleIds(call))
    const given = new Set<string>()
    let bookmark: MessageBookmark | undefined = lookup.expression === NO_DOC ? undefined : { since, high: LAST_DOC }
    for (let most = FIRST_MESSAGES; bookmark; most = Infinity) {
      const found: Awaited<ResultOf<'messages'>> = await this.#ask(call, 'messages', lookup, bookmark, most)
      bookmark = found.bookmark
      yield found.rows.filter(({ entry: { id } }) => (visible?.has(id) ?? true) && !given.has(id) && given.add(id))
    }
  }

  async #messageCount(text: string, zones: Zone[], call: Call): Promise<number | undefined> {
    const { expressions, since } = this.#expressions()
    const expression = expressions.within({ by: 'literal', text }, zones)
    if (expression === NO_DOC) return 0
    const countFrom = async (low: number, start: MessageBookmark): Promise<number | undefined> => {
      const slice = await this.#ask(call, 'messageCount', { text, expression, low }, start)
      const rest = slice?.bookmark ? await countFrom(low, slice.bookmark) : 0
      return slice && rest !== undefined ? slice.count + rest : undefined
    }
    // Two threads take about half of the docs each.
    const middle = MIDDLE_DOC + Math.floor(this.file.rowCount / 2)
    const [older, newer] = await Promise.all([
      countFrom(0, { since, high: middle - 1 }),
      countFrom(middle, { since, high: LAST_DOC }),
    ])
    return older === undefined || newer === undefined ? undefined : older + newer
  }

  get #seesAll(): boolean {
    return this.#hasAccess && this.#tests.length === 0
  }

  async #visibleIds(call: Call): Promise<string[]> {
    if (this.#visible) return this.#visible
    this.#listing ??= this.#listVisible(call).finally(() => (this.#listing = undefined))
    this.#visible = await this.#listing
    return this.#visible
  }

  async #listVisible(call: Call): Promise<string[]> {
    if (!this.#hasAccess) return this.tracking.visibleIds(call)
    const expression = filterExpression(this.filters, this.#tests)
    return expression === NO_DOC ? [] : this.#ask(call, 'idsPassing', this.#tests, expression)
  }

  #expressions(): { expressions: Expressions; since: number } {
    const { words, state } = this.file.contents as NonNullable<OpenFile['contents']>
    return { expressions: new Expressions(words, state.rowCount), since: words.generation }
  }

  async #ask<Name extends Operation>(call: Call, name: Name, ...args: ArgumentsOf<Name>): ResultOf<Name> {
    call.signal.throwIfAborted()
    return this.file.read(name, ...args).catch((error: unknown) => {
      throw new StaleTable('error', `its index file could not be read: ${messageOf(error)}`)
    })
  }
}
