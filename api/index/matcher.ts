// The one place that decides whether a row meets a rule. Postings rule most rows out, and a row's own terms tell the rest.
import { FIELDS } from '../text/fields.ts'
import type { Rule } from '../text/match.ts'
import { nameHash } from '../text/names.ts'
import type { Stemmer } from '../text/stems.ts'
import type { Word } from '../text/words.ts'
import { COLUMNS } from './analysis.ts'
import { Bitset } from './bitset.ts'
import { SPACE } from './dictionary.ts'
import { Expander, type Sequence } from './expansion.ts'
import type { RowTerms } from './row-terms.ts'
import { IN_OTHERS, IN_TITLES, type Segment } from './segment.ts'
import type { TermSet } from './term-set.ts'

export interface Candidates {
  rows: Bitset
  /** Whether one of those rows meets the rule. */
  meets(row: number): boolean
}

/** At least the rows that have a word, or with `isCertain` just those. Without `rows`, there are none. */
interface ByPostings {
  rows: Bitset | undefined
  isCertain: boolean
}

/** Costs, in bytes of postings that take as long to read: finding one term's list, and looking at one row's terms. */
const COST = { list: 80, row: 600 }
/** What takes more bytes of postings than this for each row is so common that the first few rows will do. */
const MOST_BYTES_PER_ROW = 6
const FEW_ROWS = 2

/** For one segment, as one caller sees it in one search. */
export class Matcher {
  readonly expander: Expander
  readonly #reader: RowTerms
  /** For each list, and for both. Tiers share their words. */
  readonly #found = [new Map<Word, ByPostings>(), new Map<Word, ByPostings>(), new Map<Word, ByPostings>()]
  readonly #sequences = new Map<Word, Sequence[]>()

  constructor(
    private readonly segment: Segment,
    private readonly language: string,
    stemmer: Stemmer,
    private readonly hiddenChildren?: Bitset,
  ) {
    this.expander = new Expander(segment.dictionary, stemmer)
    this.#reader = segment.rowTerms(hiddenChildren)
  }

  /** At least the rows among these that meet the rule. Undefined if none can. */
  candidates(rule: Rule, among: Bitset): Candidates | undefined {
    const { segment } = this
    const { words, fields, columns = {}, inOneField, unless = [] } = rule
    if (words.length > 0 && (fields & segment.data.fields) === 0) return undefined
    const longestFirst = words.length > 1 ? words.toSorted((a, b) => b.text.length - a.text.length) : words
    for (const word of longestFirst) if (this.#sequencesOf(word).length === 0) return undefined

    const lists = listsFor(fields)
    // A list also has the rows whose term is in a kind of field that is not asked for, or in a hidden child.
    const listed = lists.reduce((all, list) => all | (list === IN_TITLES ? FIELDS.anyTitle : FIELDS.anyOther), 0)
    let isCertain = (listed & segment.data.fields & ~fields) === 0 && !this.hiddenChildren && !inOneField
    let [rows, count] = [among, segment.size]
    const narrow = (own: Bitset): void => {
      rows = (rows === among ? among.clone() : rows).and(own)
      count = rows.count()
    }
    for (const [column, value] of Object.entries(columns)) {
      if (column !== COLUMNS.key && !segment.valuesOf(column)) return undefined
      narrow(segment.rowsWith(column, [value]))
    }
    for (const word of longestFirst) {
      if (count === 0) return undefined
      const found = this.#rowsWith(word, lists, Math.min(COST.row * count, MOST_BYTES_PER_ROW * segment.size))
      if (found && !found.rows) return undefined
      isCertain &&= found?.isCertain ?? false
      if (found?.rows) narrow(found.rows)
    }
    if (rows === among) narrow(among)
    if (inOneField?.name !== undefined && count > FEW_ROWS) count = this.#keepNamed(rows, inOneField.name).count()
    if (count === 0) return undefined
    if ((isCertain || words.length === 0) && unless.length === 0) return { rows, meets: () => true }
    const meets = this.#compile(rule)
    return { rows, meets: row => meets(this.#reader.open(row)) }
  }

  /** For a single row. */
  meets(rule: Rule, row: number): boolean {
    const hasValues = Object.entries(rule.columns ?? {}).every(
      ([column, value]) => this.segment.valueOf(column, row) === value,
    )
    return hasValues && this.#compile(rule)(this.#reader.open(row))
  }

  #sequencesOf(word: Word): Sequence[] {
    let sequences = this.#sequences.get(word)
    if (sequences) return sequences
    sequences = this.expander.sequencesOf(word)
    for (const form of word.forms ?? [])
      if ((form.language ?? this.language) === this.language) sequences.push(...this.expander.sequencesOf(form))
    this.#sequences.set(word, sequences)
    return sequences
  }

  /** By postings alone. Undefined if to read those would cost more than the budget. */
  #rowsWith(word: Word, lists: number[], budget: number): ByPostings | undefined {
    if (lists.length === 0) return undefined
    const known = this.#found[lists.length > 1 ? 2 : (lists[0] as number)] as Map<Word, ByPostings>
    if (known.has(word)) return known.get(word)
    const found: ByPostings = { rows: undefined, isCertain: true }
    for (const { sets, followers } of this.#sequencesOf(word)) {
      const cheapestFirst = sets
        .map((set, at) => ({ set, followers: followers[at] as number, cost: this.#costOf(set, lists, budget) }))
        .sort((a, b) => a.cost - b.cost)
      if (cheapestFirst[0]?.cost === 0) continue
      let own: Bitset | undefined
      for (const step of cheapestFirst) {
        if (step.cost > Math.min(budget, own ? COST.row * own.count() : Infinity)) break
        const ofSet = this.#rowsOf(step.set, lists, step.followers)
        own = own?.and(ofSet) ?? ofSet
      }
      if (!own) return undefined
      found.rows = found.rows?.or(own) ?? own
      found.isCertain &&= sets.length === 1 || own.count() === 0
    }
    known.set(word, found)
    return found
  }

  /** It stops counting when it is over the budget. The commonest terms come first. */
  #costOf(set: TermSet, lists: number[], budget: number): number {
    if (set.has(SPACE)) return Infinity
    let cost = 0
    for (const list of lists) {
      const terms = this.#withPostings(set, list)
      for (let term = terms.next(0); term >= 0 && cost <= budget; term = terms.next(term + 1)) {
        const bytes = this.segment.postingBytes(term, list)
        if (bytes > 0 && set.has(term)) cost += COST.list + bytes
      }
    }
    return cost
  }

  #rowsOf(set: TermSet, lists: number[], followers: number): Bitset {
    const rows = Bitset.empty(this.segment.size)
    const add = (row: number): void => rows.add(row)
    for (const list of lists) {
      const terms = this.#withPostings(set, list)
      for (let term = terms.next(0); term >= 0; term = terms.next(term + 1))
        if (set.has(term)) this.segment.eachPosting(term, list, followers, add)
    }
    return rows
  }

  /** At least the set's terms that have postings in the list. */
  #withPostings({ candidates, isListed }: TermSet, list: number): Bitset {
    return isListed ? candidates : candidates.clone().and(this.segment.termsIn(list))
  }

  #keepNamed(rows: Bitset, name: string): Bitset {
    const hash = nameHash(name)
    if (hash === 0) return rows
    const { hashes, rows: owners } = this.segment.data.names
    const named = Bitset.empty(this.segment.size)
    for (let at = hashes.indexOf(hash); at >= 0; at = hashes.indexOf(hash, at + 1)) named.add(owners[at] as number)
    return rows.and(named)
  }

  #compile({ words, fields, inOneField, unless = [] }: Rule): (row: RowTerms) => boolean {
    const sought = words.map(word => this.#sequencesOf(word))
    const exceptions = unless.map(rule => this.#compile(rule))
    const isFound = new Uint8Array(sought.length)
    const hasWords = (row: RowTerms): boolean => {
      let missing = sought.length
      isFound.fill(0)
      for (row.rewind(); missing > 0 && row.next(fields);) {
        const length = row.decode()
        for (let word = 0; word < sought.length; word++) {
          if (isFound[word] || !this.#hasAny(row.terms, length, sought[word] as Sequence[])) continue
          isFound[word] = 1
          missing--
        }
        if (inOneField && (missing > 0 || !inOneField.passes(this.#textOf(row.terms, length)))) {
          missing = sought.length
          isFound.fill(0)
        }
      }
      return missing === 0
    }
    return row => hasWords(row) && !exceptions.some(meets => meets(row))
  }

  #hasAny(terms: Int32Array, length: number, sequences: Sequence[]): boolean {
    for (const sequence of sequences) {
      const first = sequence.sets[0] as TermSet
      for (let at = first.indexIn(terms, 0, length); at >= 0; at = first.indexIn(terms, at + 1, length))
        if (this.#goesOn(terms, at + 1, length, sequence)) return true
    }
    return false
  }

  /** Whether the rest of the sequence, after its first set, stands at `from`. */
  #goesOn(terms: Int32Array, from: number, length: number, { sets, isFolded }: Sequence): boolean {
    let step = 1
    for (let at = from; step < sets.length && at < length; at++) {
      const term = terms[at] as number
      if ((sets[step] as TermSet).has(term)) step++
      else if (!isFolded || this.segment.dictionary.keys.lengthOf(term) > 0) break
    }
    return step === sets.length
  }

  #textOf(terms: Int32Array, length: number): string {
    const { dictionary } = this.segment
    let text = ''
    for (const term of terms.subarray(0, length)) if (dictionary.isInText(term)) text += dictionary.textOf(term)
    return text
  }
}

export function listsFor(fields: number): number[] {
  return [...(fields & FIELDS.anyTitle ? [IN_TITLES] : []), ...(fields & FIELDS.anyOther ? [IN_OTHERS] : [])]
}
