// A table's index as one caller sees it in one search. Its rows are numbered across all segments, and are called docs.
import type { Call } from '../core/call.ts'
import { filterKeysOf, keyTester } from '../core/filters.ts'
import { type Filters, isBefore } from '../core/narrowing.ts'
import type { Row } from '../core/row.ts'
import { inSlices, isSliceOver, yieldIfDue } from '../core/slices.ts'
import type { Table } from '../core/source.ts'
import { firstIndexWhere } from '../text/binary-search.ts'
import { FIELDS } from '../text/fields.ts'
import type { Rule } from '../text/match.ts'
import { loadStemmer, type Stemmer } from '../text/stems.ts'
import { addRow, COLUMNS } from './analysis.ts'
import { Bitset, wordsFor } from './bitset.ts'
import { Matcher } from './matcher.ts'
import type { Segment } from './segment.ts'
import { SegmentBuilder } from './segment-builder.ts'

/** What a caller may see of a segment. */
export interface VisibleSegment {
  segment: Segment
  rows: Bitset
  /** Undefined if none is. */
  hiddenChildren?: Bitset
}

export interface Leaf extends VisibleSegment {
  /** The doc of its first row. */
  base: number
  matcher: Matcher
}

export class IndexView {
  readonly leaves: Leaf[] = []
  /** No doc is this high. */
  readonly size: number = 0
  /** Set if it may lack changes made after this time, in milliseconds since 1970. */
  asOf?: number
  /** It lacks rows that it was meant to have. */
  isIncomplete = false
  /** It is of the index that all callers share. */
  isShared = false
  #inactive: Bitset | undefined

  /** `caller` is the same for views that see the same rows. Of the rows, only those that pass `limits` are visible. */
  constructor(
    readonly table: Table,
    stemmer: Stemmer,
    segments: VisibleSegment[],
    readonly caller = '',
    limits: Filters = {},
  ) {
    for (const { segment, rows, hiddenChildren } of segments) {
      const matcher = new Matcher(segment, table.language, stemmer, hiddenChildren)
      this.leaves.push({ segment, rows: this.#narrow(rows, segment, limits), hiddenChildren, base: this.size, matcher })
      // Each starts at a whole word of a bitset, so that its part of one can be had without copying.
      this.size += 32 * wordsFor(segment.size)
    }
  }

  /** An index of just these rows. */
  static async of(table: Table, rows: Row[], call?: Call): Promise<IndexView> {
    const stemmer = await loadStemmer(table.language)
    const builder = new SegmentBuilder(table.sortIdOf, stemmer)
    await inSlices(
      rows.length,
      at => addRow(builder, table, [rows[at]?.id ?? '', 0, 1, 0], rows.slice(at, at + 1)),
      call,
    )
    const segment = await builder.finish('')
    return new IndexView(table, stemmer, [{ segment, rows: Bitset.range(segment.size) }])
  }

  /** The visible docs that pass. */
  passing(filters: Filters = {}): Bitset {
    return this.docsOf(({ segment, rows }) => this.#narrow(rows, segment, filters))
  }

  /** Undefined if its table has no such docs. */
  inactive(): Bitset | undefined {
    if (!this.leaves.some(({ segment }) => segment.valuesOf(COLUMNS.inactive))) return undefined
    this.#inactive ??= this.docsOf(({ segment }) => segment.rowsWith(COLUMNS.inactive, () => true))
    return this.#inactive
  }

  /** From some rows of each segment. */
  docsOf(rowsOf: (leaf: Leaf) => Bitset): Bitset {
    const docs = Bitset.empty(this.size)
    for (const leaf of this.leaves) docs.words.set(rowsOf(leaf).words, leaf.base / 32)
    return docs
  }

  /** A segment's part of a set of docs. It changes with the set. */
  rowsIn(docs: Bitset, { base, segment }: Leaf): Bitset {
    return new Bitset(docs.words.subarray(base / 32, base / 32 + wordsFor(segment.size)))
  }

  /** Every doc among these that meets the rule. */
  async matching(rule: Rule, among: Bitset, call: Call): Promise<Bitset> {
    const docs = Bitset.empty(this.size)
    for (const leaf of this.leaves) {
      await yieldIfDue(call)
      const candidates = leaf.matcher.candidates(rule, this.rowsIn(among, leaf))
      if (!candidates) continue
      const { rows, meets } = candidates
      for (let row = rows.next(0), looked = 0; row >= 0; row = rows.next(row + 1)) {
        if (meets(row)) docs.add(leaf.base + row)
        if (++looked % 64 === 0 && isSliceOver()) await yieldIfDue(call)
      }
    }
    return docs
  }

  meets(rule: Rule, doc: number): boolean {
    const { matcher, base } = this.leafOf(doc)
    return matcher.meets(rule, doc - base)
  }

  leafOf(doc: number): Leaf {
    let at = this.leaves.length - 1
    while ((this.leaves[at] as Leaf).base > doc) at--
    return this.leaves[at] as Leaf
  }

  idOf(doc: number): string {
    const { segment, base } = this.leafOf(doc)
    return segment.ids.get(doc - base)
  }

  timeOf(doc: number): number | null {
    const { segment, base } = this.leafOf(doc)
    return segment.timeOf(doc - base)
  }

  valueOf(column: string, doc: number): string | undefined {
    const { segment, base } = this.leafOf(doc)
    return segment.valueOf(column, doc - base)
  }

  digestOf(doc: number): number {
    const { segment, base } = this.leafOf(doc)
    return segment.data.rows.digests[doc - base] as number
  }

  /** The folded words that a reader sees in it, from the first so many terms of each field. */
  wordsOf(doc: number, mostTerms: number): string[] {
    const { segment, base, hiddenChildren } = this.leafOf(doc)
    const words: string[] = []
    for (const row = segment.rowTerms(hiddenChildren).open(doc - base); row.next(FIELDS.shown);) {
      const count = Math.min(row.decode(), mostTerms)
      for (const term of row.terms.subarray(0, count))
        if (segment.dictionary.kindOf(term) === 'word') words.push(segment.dictionary.keys.get(term))
    }
    return words
  }

  #narrow(rows: Bitset, segment: Segment, { after, before, owners, session, tests = [] }: Filters): Bitset {
    const sets = tests.map(test => {
      const types = this.table.filters?.flatMap(({ name, type }) => (name === test.name ? type : [])) ?? []
      const keys = test.ignoresCase ? keyTester(types, test) : types.flatMap(type => filterKeysOf(type, test.values))
      return segment.rowsWith(COLUMNS.filter(test.name), keys)
    })
    if (owners) {
      const names = new Set(owners.map(name => name.toLowerCase()))
      sets.push(segment.rowsWith(COLUMNS.owner, owner => names.has(owner.toLowerCase())))
    }
    if (session !== undefined)
      sets.push(
        segment.rowsWith(this.table.conversations?.row === 'exchange' ? COLUMNS.key : COLUMNS.session, [session]),
      )
    if (after || before) {
      // The rows are in the order of their times, and those with none come last.
      const firstBefore = (time?: string): number =>
        firstIndexWhere(segment.size, row => {
          const own = segment.timeOf(row)
          return own === null || (time !== undefined && isBefore(own, time))
        })
      sets.push(Bitset.range(segment.size, before ? firstBefore(before) : 0, firstBefore(after)))
    }
    return sets.reduce((all, own) => own.and(all), rows)
  }
}
