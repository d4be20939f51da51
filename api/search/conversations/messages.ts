import type { MessageRole } from '../../contract/answers.ts'
import { type Call, yieldIfDue } from '../../core/call.ts'
import { type Extras, searchedNamesOf } from '../../core/extras.ts'
import { filterer } from '../../core/query.ts'
import type { Entry } from '../../core/row.ts'
import type { MessageFilters, Source, Table } from '../../core/source.ts'
import type { Correction } from '../../text/corrections.ts'
import { inLanguage, type Match, messageMatcher } from '../../text/match.ts'
import type { ParsedQuery } from '../../text/query.ts'
import { type Alternative, alternativesOf, asCorrected, asTyped, type Collector } from '../cascade.ts'
import type { Meaning } from '../meaning.ts'
import { bm25, QueryStems, rankedText, synonymsText, unwantedMatches } from '../ranked.ts'
import type { Run } from '../run.ts'
import { type Narrowing, partWithExtras } from './narrowing.ts'

/** A row that is a whole conversation has the user's message as its title, and the assistant's as its body. */
export const PARTS = ['title', 'body'] as const
const EXCHANGE_ROLES = ['user', 'assistant']

/** A message that matches. Its text is read only for the page. */
export interface Message {
  source: Source
  table: Table
  entry: Entry
  /** Its place in `PARTS`. */
  part: number
  role: string | undefined
  /** It has the query itself, on word boundaries. */
  isExact: boolean
  /** What found it and how much of its score that leaves it, its BM25 and for which stems, how near which passage is, or that there is no query. */
  found: Way | { relevance: number; stems: QueryStems } | { relevance: number; digest: string } | { isListed: true }
  /** With `has` or `tool`. */
  extras?: Extras
}

interface Way {
  match: Match
  share: number
}

/** Even with every bonus, these leave a match below the worst of the step before. */
const WORDS_SHARE = 0.5
const TYPO_SHARE = 0.25
/** A correction with a sixteenth of the best one's odds gets half its share. */
const EVENING = 0.25
/** Every message is more or less near, so a search by meaning takes this many. */
const MOST_NEAREST = 100

/** Collects every message that matches, since the totals are exact. */
export class Messages implements Collector {
  readonly laterSteps = 'required'
  found: Message[] = []
  /** The likeliest correction that found something. */
  correction: Correction | undefined

  constructor(
    private readonly run: Run,
    private readonly role: MessageRole | undefined,
    private readonly narrowing?: Narrowing,
  ) {}

  /** With no query: all that pass `has` and `tool`. */
  async addAll(): Promise<void> {
    const lists = await this.run.eachTable(this.run.sources, 'required', (table, call, source) =>
      this.#narrow([], { source, table, call }, () => ({ isExact: false, found: { isListed: true } })),
    )
    this.found = lists.flat()
  }

  async add(alternatives: Alternative[]): Promise<void> {
    this.found = await this.#find(
      alternatives.map(({ match }) => ({ match, share: match.by === 'literal' ? 1 : WORDS_SHARE })),
    )
  }

  /** Those that have the text as it is typed. Each table stops once it has given `enough`. */
  withText(text: string, filters: MessageFilters, enough?: number): Promise<Message[]> {
    return this.#find([{ match: asTyped(text).match, share: 1 }], enough, filters)
  }

  addMatches(query: ParsedQuery): Promise<void> {
    return this.add(alternativesOf(query))
  }

  async addCorrections(corrections: Correction[], query: ParsedQuery): Promise<void> {
    const ways = corrections.map(own => ({
      match: asCorrected(own, query).match,
      share: TYPO_SHARE * own.odds ** EVENING,
    }))
    const known = new Set(this.found.map(keyOf))
    const added = (await this.#find(ways)).filter(message => !known.has(keyOf(message)))
    this.correction = corrections.find((_, place) => added.some(({ found }) => found === ways[place]))
    this.found = this.found.concat(added)
  }

  wantsCorrections(): boolean {
    return !this.found.some(({ isExact }) => isExact)
  }

  async hasAny(match: Match): Promise<boolean> {
    return this.found.length > 0 && (await this.#find([{ match, share: 1 }], 1)).length > 0
  }

  async addRanked(query: ParsedQuery): Promise<void> {
    const typed = await this.#rank(new QueryStems(rankedText(query)), relevance => relevance)
    const least = typed.reduce((low, { found }) => Math.min(low, 'relevance' in found ? found.relevance : low), 1)
    // Synonyms come below all that was typed.
    const others = await this.#rank(new QueryStems(synonymsText(query)), own => (least * own) / (own + 1))
    const known = new Set(others.length > 0 ? typed.map(keyOf) : [])
    const all = typed.concat(others.filter(message => !known.has(keyOf(message))))
    const unwanted = await this.#unwanted(query)
    this.found = unwanted.size > 0 ? all.filter(message => !unwanted.has(keyOf(message))) : all
  }

  /** Nearest first. They are not added to `found`, since their scores are of another kind. */
  async nearest(meaning: Meaning, query: ParsedQuery): Promise<Message[]> {
    const { run, narrowing, role } = this
    const lists = await run.eachTable(meaning.sources, meaning.need, async (table, call, source) => {
      const filters = run.filtersFor(source)
      const passing = await narrowing?.rowsOf(table, filters, call)
      const parts = passing ? [partWithExtras(table)] : [...partsOf(table).keys()]
      const wanted =
        table.conversations?.row === 'exchange'
          ? { parts: parts.filter(part => this.#isWanted(EXCHANGE_ROLES[part])) }
          : { parts, role }
      const found = await meaning.nearest(
        table,
        { ...filters, ...wanted, ids: passing && [...passing.keys()] },
        MOST_NEAREST,
        call,
      )
      return found.map(({ entry, part, similarity, digest }) => ({
        source,
        table,
        entry,
        part,
        role: roleOf(table, entry, part),
        extras: passing?.get(entry.id)?.extras,
        isExact: false,
        found: { relevance: similarity, digest },
      }))
    })
    await meaning.finish()
    const unwanted = meaning.need === 'optional' ? await this.#unwanted(query) : new Set()
    return lists
      .flat()
      .filter(message => !unwanted.has(keyOf(message)))
      .sort((a, b) => b.found.relevance - a.found.relevance)
      .slice(0, MOST_NEAREST)
  }

  async #rank(stems: QueryStems, relevanceOf: (bm25: number) => number): Promise<Message[]> {
    const lists = await this.run.eachTable(this.run.sources, 'required', async (table, call, source) => {
      const postings = await stems.postings(table, call)
      if (!postings) return []
      const passes = filterer(this.run.filtersFor(source))
      const parts = partsOf(table)
      const scores = parts.map(zone =>
        bm25(postings, [zone], parts.length, row => postings.lengthOf(row, zone === 'title' ? 'title' : 'rest')),
      )
      const entries = await postings.entries([...new Set(scores.flatMap(own => [...own.keys()]))], call)
      const byText = scores.flatMap((own, part) =>
        [...own].flatMap(([row, score]): Message[] => {
          const entry = entries.get(row)
          if (!entry || !passes(entry)) return []
          const role = roleOf(table, entry, part)
          return this.#isWanted(role)
            ? [{ source, table, entry, part, role, isExact: false, found: { relevance: relevanceOf(score), stems } }]
            : []
        }),
      )
      return this.#narrow(byText, { source, table, call }, names => {
        const share = stems.shareIn(names, table)
        return share > 0 ? { isExact: false, found: { relevance: relevanceOf(share), stems } } : undefined
      })
    })
    return lists.flat()
  }

  /** The messages with a word that has a `-` before it, but for those that have the query as it is typed. */
  async #unwanted(query: ParsedQuery): Promise<Set<string>> {
    if (query.without.length === 0) return new Set()
    const ways = [asTyped(query.text).match, ...unwantedMatches(query)].map(match => ({ match, share: 0 }))
    return new Set((await this.#find(ways)).filter(({ found }) => found !== ways[0]).map(keyOf))
  }

  /** A message counts under the first way that it matches. */
  async #find(ways: Way[], enough = Infinity, further?: MessageFilters): Promise<Message[]> {
    const lists = await this.run.eachTable(this.run.sources, 'required', async (table, call, source) => {
      const matches = ways.map(({ match }) => inLanguage(match, table.language))
      const messages: Message[] = []
      const filters = { ...this.run.filtersFor(source), ...further }
      for await (const rows of table.conversations?.matching(matches, filters, call) ?? []) {
        for (const { entry, parts } of rows) {
          for (const [part, matched] of parts.entries()) {
            const role = roleOf(table, entry, part)
            const found = matched && this.#isWanted(role) && ways[matched.which]
            if (found) messages.push({ source, table, entry, part, role, isExact: matched.isExact, found })
          }
        }
        if (messages.length >= enough && !this.narrowing) break
      }
      const matchOf = messageMatcher(matches)
      return this.#narrow(messages, { source, table, call }, names => {
        const matched = matchOf(names)
        const found = matched && ways[matched.which]
        return found && { isExact: matched.isExact, found }
      })
    })
    return lists.flat()
  }

  /** With `has` or `tool`: those that pass of the messages found by their text, and those found by a file's or a tool's name. */
  async #narrow(
    byText: Message[],
    { source, table, call }: { source: Source; table: Table; call: Call },
    byNames: (names: string) => Pick<Message, 'isExact' | 'found'> | undefined,
  ): Promise<Message[]> {
    if (!this.narrowing) return byText
    const passing = await this.narrowing.rowsOf(table, this.run.filtersFor(source), call)
    const part = partWithExtras(table)
    const known = new Map(byText.filter(message => message.part === part).map(message => [message.entry.id, message]))
    const messages: Message[] = []
    for (const { entry, extras } of passing.values()) {
      await yieldIfDue(call)
      const role = roleOf(table, entry, part)
      if (!this.#isWanted(role)) continue
      const ofText = known.get(entry.id)
      const ofNames = ofText?.isExact ? undefined : byNames(searchedNamesOf(extras))
      const best = ofNames?.isExact ? ofNames : (ofText ?? ofNames)
      if (best) messages.push({ source, table, entry, part, role, extras, isExact: best.isExact, found: best.found })
    }
    return messages
  }

  #isWanted(role: string | undefined): boolean {
    return this.role === undefined || role === this.role
  }
}

function partsOf(table: Table): readonly (typeof PARTS)[number][] {
  return table.conversations?.row === 'exchange' ? PARTS : PARTS.slice(0, 1)
}

function roleOf(table: Table, { message }: Entry, part: number): string | undefined {
  return table.conversations?.row === 'exchange' ? EXCHANGE_ROLES[part] : message?.role
}

export function keyOf({ source, table, entry, part }: Message): string {
  return [source.category, source.butler, table.name, entry.id, part].join('\0')
}
