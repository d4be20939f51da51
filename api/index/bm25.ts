// The scores of `ranked`. All figures are those of the rows that the caller may see.
import type { Call } from '../core/call.ts'
import { yieldIfDue } from '../core/slices.ts'
import { FIELDS } from '../text/fields.ts'
import { Scores } from './best-docs.ts'
import { Bitset } from './bitset.ts'
import { listsFor } from './matcher.ts'
import { ANY_FOLLOWER } from './segment.ts'
import type { IndexView, Leaf } from './view.ts'

export interface Stem {
  text: string
  /** The stems that it joins: `wifi` joins `wi` and `fi`. */
  parts: string[]
}

/** The docs that have a stem, and how often. */
interface Occurrences {
  docs: Bitset
  times: Uint8Array
}

/** BM25's usual constants: how soon repeats stop counting, and how much a long text is marked down. */
const K1 = 1.2
const B = 0.75
/** More occurrences than these add next to nothing. */
const MOST_REPEATS = 8
/** In a share of the query, what having a stem counts for, beside one for each time that it occurs. */
const STEM_WORTH = 80

/** Each row counts as one text for each of these sets of fields. Gives the scores of each. */
export async function bm25(view: IndexView, stems: Stem[], texts: number[], call: Call): Promise<Scores[]> {
  const visible = view.passing()
  const textCount = visible.count() * texts.length
  const lengths = texts.map(fields => lengthsOf(view, fields))
  const usualLength = lengths.reduce((sum, own) => sum + totalOf(own, visible), 0) / textCount
  const scores = texts.map(() => new Scores(view))
  const docsOfParts = new Map<string, Bitset[]>()

  for (const { text: stem, parts } of stems.toSorted((a, b) => a.parts.length - b.parts.length)) {
    await yieldIfDue(call)
    const found = texts.map(fields => occurrencesOf(view, stem, fields))
    docsOfParts.set(
      stem,
      found.map(({ docs }) => docs),
    )
    const having = found.reduce((sum, { docs }) => sum + docs.count(), 0)
    const weight = Math.log(1 + (textCount - having + 0.5) / (having + 0.5))
    for (const [text, { docs, times }] of found.entries()) {
      // Or a word with a hyphen would count twice.
      const hasParts = (doc: number): boolean =>
        parts.length > 0 && parts.every(part => docsOfParts.get(part)?.[text]?.has(doc))
      for (let doc = docs.next(0); doc >= 0; doc = docs.next(doc + 1)) {
        if (hasParts(doc)) continue
        const repeats = times[doc] as number
        const relativeLength = (lengths[text]?.[doc] as number) / usualLength
        scores[text]?.add(doc, (weight * repeats * (K1 + 1)) / (repeats + K1 * (1 - B + B * relativeLength)))
      }
    }
  }
  return scores
}

/** How much of the query each row has, from 0 to 1. Unlike BM25, other rows cannot move it. */
export async function shares(view: IndexView, stems: Stem[], fields: number, call: Call): Promise<Scores> {
  const scores = new Scores(view)
  for (const { text } of stems) {
    await yieldIfDue(call)
    const { docs, times } = occurrencesOf(view, text, fields)
    for (const doc of docs.toArray()) scores.add(doc, STEM_WORTH + (times[doc] as number))
  }
  const whole = (STEM_WORTH + MOST_REPEATS) * stems.length
  for (const doc of scores.docs.toArray()) scores.values[doc] = (scores.values[doc] as number) / whole
  return scores
}

function occurrencesOf(view: IndexView, stem: string, fields: number): Occurrences {
  const found = { docs: Bitset.empty(view.size), times: new Uint8Array(view.size) }
  for (const leaf of view.leaves) {
    const { segment, rows, base, hiddenChildren, matcher } = leaf
    const set = matcher.expander.sequencesOf({ text: stem, place: 'stemmed' })[0]?.sets[0]
    const add = (row: number, times: number): void => {
      if (times === 0 || !rows.has(row)) return
      found.docs.add(base + row)
      found.times[base + row] = Math.min((found.times[base + row] as number) + times, MOST_REPEATS)
    }
    for (const term of set?.candidates.toArray() ?? [])
      for (const list of listsFor(fields)) segment.eachPosting(term, list, ANY_FOLLOWER, add)

    // Postings count the words of all children, so a row with hidden ones is counted again.
    const reader = segment.rowTerms(hiddenChildren)
    for (const row of parentsOfHidden(leaf).filter(own => found.docs.has(base + own))) {
      found.docs.delete(base + row)
      found.times[base + row] = 0
      for (reader.open(row); reader.next(fields);) {
        const count = reader.decode()
        add(row, reader.terms.subarray(0, count).filter(term => set?.has(term)).length)
      }
    }
  }
  return found
}

/** In words, for each doc. */
function lengthsOf(view: IndexView, fields: number): Uint32Array {
  const lengths = new Uint32Array(view.size)
  for (const { segment, base, hiddenChildren } of view.leaves) {
    const { rows, children } = segment.data
    if (fields & FIELDS.anyTitle) lengths.set(rows.titleLengths, base)
    if (!(fields & FIELDS.anyOther)) continue
    for (let row = 0; row < segment.size; row++)
      lengths[base + row] = (lengths[base + row] as number) + (rows.otherLengths[row] as number)
    for (const child of hiddenChildren?.toArray() ?? []) {
      const doc = base + (children.rows[child] as number)
      lengths[doc] = (lengths[doc] as number) - (children.lengths[child] as number)
    }
  }
  return lengths
}

function totalOf(lengths: Uint32Array, docs: Bitset): number {
  let total = 0
  for (let doc = docs.next(0); doc >= 0; doc = docs.next(doc + 1)) total += lengths[doc] as number
  return total
}

function parentsOfHidden({ segment, hiddenChildren }: Leaf): number[] {
  return [...new Set(hiddenChildren?.toArray().map(child => segment.data.children.rows[child] as number))]
}
