// Every message that matches, as sets of docs, so that the totals are exact and no text is read but for the page.
import type { ExtraKind, MessageRole } from '../../contract/answers.ts'
import type { Call } from '../../core/call.ts'
import { type Extras, namesOf } from '../../core/extras.ts'
import type { Source, Table } from '../../core/source.ts'
import { COLUMNS } from '../../index/analysis.ts'
import { bestByScore, Scores } from '../../index/best-docs.ts'
import { Bitset } from '../../index/bitset.ts'
import { bm25 } from '../../index/bm25.ts'
import type { IndexView } from '../../index/view.ts'
import type { Correction } from '../../text/corrections.ts'
import { type FieldRole, FIELDS, fieldsOf } from '../../text/fields.ts'
import { foldCase } from '../../text/literal.ts'
import { type Match, type Rule, ruleOf } from '../../text/match.ts'
import type { ParsedQuery } from '../../text/query.ts'
import { type Alternative, alternativesOf, asCorrected, type Collector } from '../cascade.ts'
import type { Meaning } from '../meaning.ts'
import { QueryStems, rankedText, synonymsText, unwantedRules } from '../ranked.ts'
import type { Run } from '../run.ts'

/** One of the messages that each row of a table has. */
export interface Part {
  source: Source
  view: IndexView
  /** A row that is a whole conversation has the user's message as its title, and the assistant's as its body. */
  field: FieldRole
  /** The docs whose message here passes `role`, `has`, `tool` and the filters. */
  wanted: Bitset
  /** Those of them that have been found. */
  taken: Bitset
}

/** Messages that were found in the same way. */
export interface Group {
  part: Part
  docs: Bitset
  /** They have the query itself, on word boundaries. */
  isExact: boolean
  found:
    | Way
    | { stems: QueryStems; relevanceOf(doc: number): number }
    | { digestOf(doc: number): string; relevanceOf(doc: number): number }
    | { isListed: true }
}

/** What found a message, and how much of its score that leaves it. */
interface Way {
  match: Match
  share: number
}

export interface Narrowing {
  role?: MessageRole
  has?: ExtraKind
  tool?: string
}

/** Even with every bonus, these leave a match below the worst of the step before. */
const WORDS_SHARE = 0.5
const TYPO_SHARE = 0.25
/** A correction with a sixteenth of the best one's odds gets half its share. */
const EVENING = 0.25
/** Every message is more or less near, so a search by meaning takes this many. */
const MOST_NEAREST = 100

export class Messages implements Collector {
  readonly laterSteps = 'required'
  readonly groups: Group[] = []
  /** The likeliest correction that found something. */
  correction: Correction | undefined
  readonly #parts = new Map<IndexView, Promise<Part[]>>()

  constructor(
    private readonly run: Run,
    private readonly narrowing: Narrowing,
  ) {}

  /** With `has` or `tool`, the names of a message's files and tools are searched too. */
  get hasExtras(): boolean {
    return this.narrowing.has !== undefined || this.narrowing.tool !== undefined
  }

  /** With no query: all that pass `has` and `tool`. */
  async addAll(): Promise<void> {
    await this.#eachPart(async part => this.#take(part, part.wanted, { isListed: true }))
  }

  async add(alternatives: Alternative[]): Promise<void> {
    await this.#addWays(alternatives.map(({ match }) => ({ match, share: match.by === 'literal' ? 1 : WORDS_SHARE })))
  }

  addMatches(query: ParsedQuery): Promise<void> {
    return this.add(alternativesOf(query))
  }

  async addCorrections(corrections: Correction[], query: ParsedQuery): Promise<void> {
    const ways = corrections.map(own => ({
      match: asCorrected(own, query).match,
      share: TYPO_SHARE * own.odds ** EVENING,
    }))
    await this.#addWays(ways)
    this.correction = corrections.find((_, place) => this.groups.some(({ found }) => found === ways[place]))
  }

  wantsCorrections(): boolean {
    return !this.groups.some(({ isExact }) => isExact)
  }

  async hasAny(match: Match): Promise<boolean> {
    const answers = await this.#eachPart(async (part, call) => {
      for (const rule of this.#rulesOf(match, part))
        if ((await part.view.matching(rule, part.taken, call)).next(0) >= 0) return true
      return false
    })
    return answers.includes(true)
  }

  async addRanked(query: ParsedQuery): Promise<void> {
    let least = 1
    await this.#addStems(new QueryStems(rankedText(query)), query, score => score)
    for (const { docs, found } of this.groups)
      for (const doc of docs.toArray()) if ('stems' in found) least = Math.min(least, found.relevanceOf(doc))
    // Synonyms come below all that was typed.
    await this.#addStems(new QueryStems(synonymsText(query)), query, score => (least * score) / (score + 1))
  }

  /** They are not added to the others, since their scores are of another kind. */
  async nearest(meaning: Meaning, query: ParsedQuery): Promise<Group[]> {
    const found = await this.#eachPart(async (part, call) => {
      const { source, view, field, wanted } = part
      const { scores, digestOf } = await meaning.nearness(source, view, call, [field === 'title' ? 0 : 1])
      const rule = { words: [], fields: 0, unless: meaning.need === 'optional' ? unwantedRules(query, [field]) : [] }
      const best = await bestByScore(view, scores, rule, { among: wanted, count: MOST_NEAREST }, call)
      return best.map(({ doc, rank }) => ({ part, doc, rank, digestOf }))
    }, meaning)
    await meaning.finish()
    const nearest = found
      .flat()
      .sort((a, b) => a.rank - b.rank)
      .slice(0, MOST_NEAREST)
    return nearest.map(({ part, doc, rank, digestOf }) => ({
      part,
      docs: Bitset.range(doc + 1, doc),
      isExact: false,
      found: { digestOf, relevanceOf: () => -rank },
    }))
  }

  /** A message counts under the first way that it matches. */
  async #addWays(ways: Way[]): Promise<void> {
    await this.#eachPart(async (part, call) => {
      const probes = ways.flatMap(way =>
        this.#rulesOf(way.match, part).flatMap((rule, place) => {
          const [word] = way.match.by === 'literal' ? rule.words : []
          const exact = word ? [{ ...rule, words: [{ ...word, place: 'whole phrase' as const }] }] : []
          return [...exact, rule].map(own => ({ way, rule: own, isExact: own !== rule, isOfNames: place > 0 }))
        }),
      )
      // A name counts only where the text has no match, or a worse one than an exact name.
      const turnOf = ({ way, isExact, isOfNames }: (typeof probes)[number]): number =>
        isExact && way === ways[0] ? -1 : Number(isOfNames)
      for (const { way, rule, isExact } of probes.sort((a, b) => turnOf(a) - turnOf(b)))
        this.#take(part, await part.view.matching(rule, part.wanted.clone().andNot(part.taken), call), way, isExact)
    })
  }

  async #addStems(query: QueryStems, parsed: ParsedQuery, relevanceOf: (score: number) => number): Promise<void> {
    await this.run.eachIndex(this.run.sources, 'required', async (view, call, source) => {
      const stems = await query.of(view.table)
      if (stems.length === 0) return
      const roles = rolesOf(view.table)
      const all = await bm25(
        view,
        stems,
        roles.map(role => fieldsOf([role])),
        call,
      )
      for (const part of await this.#partsOf(source, view, call)) {
        const scores = all[roles.indexOf(part.field)] ?? new Scores(view)
        for (const doc of this.hasExtras ? part.wanted.clone().andNot(scores.docs).toArray() : []) {
          const share = query.shareIn(
            namesOf(JSON.parse(view.valueOf(COLUMNS.extras, doc) as string)).join('\n'),
            view.table,
          )
          if (share > 0) scores.add(doc, share)
        }
        const docs = scores.docs.and(part.wanted).andNot(part.taken)
        for (const rule of unwantedRules(parsed, [part.field])) docs.andNot(await view.matching(rule, docs, call))
        this.#take(part, docs, { stems: query, relevanceOf: doc => relevanceOf(scores.values[doc] as number) })
      }
    })
  }

  #rulesOf(match: Match, { field }: Part): Rule[] {
    const rule = ruleOf(match, [field])
    return this.hasExtras ? [rule, { ...rule, fields: FIELDS.extras }] : [rule]
  }

  #take(part: Part, docs: Bitset, found: Group['found'], isExact = false): void {
    if (docs.next(0) < 0) return
    part.taken.or(docs)
    this.groups.push({ part, docs, isExact, found })
  }

  async #eachPart<Value>(ask: (part: Part, call: Call) => Promise<Value>, meaning?: Meaning): Promise<Value[]> {
    const { run } = this
    const answers = await run.eachIndex(
      meaning?.sources ?? run.sources,
      meaning?.need ?? 'required',
      async (view, call, source) => Promise.all((await this.#partsOf(source, view, call)).map(part => ask(part, call))),
    )
    return answers.flat()
  }

  #partsOf(source: Source, view: IndexView, call: Call): Promise<Part[]> {
    const parts = this.#parts.get(view) ?? this.#findParts(source, view, call)
    this.#parts.set(view, parts)
    return parts
  }

  async #findParts(source: Source, view: IndexView, call: Call): Promise<Part[]> {
    const { role } = this.narrowing
    const wanted = this.run.docsOf(source, view).clone()
    let fields = rolesOf(view.table)
    if (this.hasExtras) {
      // It fails if the caller may not read them.
      await view.table.read([], { withExtras: true }, call)
      const passes = (json: string): boolean => hasExtras(JSON.parse(json), this.narrowing)
      wanted.and(view.docsOf(({ segment }) => segment.rowsWith(COLUMNS.extras, passes)))
      fields = fields.slice(-1)
    }
    if (role && view.table.conversations?.row === 'exchange')
      fields = fields.filter(field => EXCHANGE_ROLES[field] === role)
    else if (role) wanted.and(view.docsOf(({ segment }) => segment.rowsWith(COLUMNS.role, [role])))
    return fields.map(field => ({ source, view, field, wanted, taken: Bitset.empty(view.size) }))
  }
}

const EXCHANGE_ROLES: Partial<Record<FieldRole, string>> = { title: 'user', body: 'assistant' }

export function roleOf({ view, field }: Part, doc: number): string | undefined {
  return view.table.conversations?.row === 'exchange' ? EXCHANGE_ROLES[field] : view.valueOf(COLUMNS.role, doc)
}

function rolesOf({ conversations }: Table): FieldRole[] {
  return conversations?.row === 'exchange' ? ['title', 'body'] : ['title']
}

function hasExtras({ attachments, calls, results }: Extras, { has, tool }: Narrowing): boolean {
  if (has && { attachment: attachments, tool_call: calls, tool_result: results }[has].length === 0) return false
  const names = [...(has === 'tool_result' ? [] : calls), ...(has === 'tool_call' ? [] : results)]
  return tool === undefined || names.some(name => foldCase(name) === foldCase(tool))
}
