// From each row's terms to each term's rows.
import { inSlices } from '../core/slices.ts'
import { FIELDS, hasKind } from '../text/fields.ts'
import { SPACE } from './dictionary.ts'
import { type Bytes, RowTerms } from './row-terms.ts'
import { followerBit, IN_OTHERS, IN_TITLES, MANY_TIMES, type SegmentData } from './segment.ts'
import { varintLength, writeVarint } from './varints.ts'

type Inverted = Pick<SegmentData, 'termCounts' | 'postingStarts'> & { postings: Uint8Array }

/** The rows are read twice, first only to measure the lists. That takes no memory but for the result. */
export async function invert(terms: Bytes, termStarts: Uint32Array, keys: string[]): Promise<Inverted> {
  const termCount = keys.length
  // A term that folds to nothing is passed over, as it is in matching.
  const followerBits = Uint16Array.from(keys, key => (key === '' || key === ' ' ? 0 : followerBit(key)))
  const termCounts = new Uint32Array(termCount)
  const postingStarts = new Uint32Array(2 * termCount + 1)
  await eachPosting(terms, termStarts, followerBits, (list, posting, times) => {
    const length = varintLength(posting) + (times >= MANY_TIMES ? varintLength(times) : 0) + 2
    postingStarts[list + 1] = (postingStarts[list + 1] as number) + length
    termCounts[list >>> 1] = (termCounts[list >>> 1] as number) + times
  })
  for (let list = 1; list < postingStarts.length; list++)
    postingStarts[list] = (postingStarts[list] as number) + (postingStarts[list - 1] as number)

  const postings = new Uint8Array(postingStarts.at(-1) as number)
  const ends = postingStarts.slice()
  await eachPosting(terms, termStarts, followerBits, (list, posting, times, followers) => {
    const afterPosting = writeVarint(postings, ends[list] as number, posting)
    const end = times >= MANY_TIMES ? writeVarint(postings, afterPosting, times) : afterPosting
    postings[end] = followers
    postings[end + 1] = followers >>> 8
    ends[list] = end + 2
  })
  return { termCounts, postingStarts, postings }
}

async function eachPosting(
  terms: Bytes,
  termStarts: Uint32Array,
  followerBits: Uint16Array,
  visit: (list: number, posting: number, times: number, followers: number) => void,
): Promise<void> {
  const termCount = followerBits.length
  const followers = new Uint16Array(2 * termCount)
  const reader = new RowTerms(terms, termStarts)
  const lastRows = new Uint32Array(2 * termCount)
  /** For the row at hand: how often a reader sees each list's term plus one, or 0 if the row does not have it. */
  const timesPlusOne = new Uint32Array(2 * termCount)
  const listsOfRow = new Uint32Array(2 * termCount)
  await inSlices(termStarts.length - 1, row => {
    let listCount = 0
    for (reader.open(row); reader.next(FIELDS.anyTitle | FIELDS.anyOther);) {
      const which = hasKind(FIELDS.anyTitle, reader.kind) ? IN_TITLES : IN_OTHERS
      const seen = Number(hasKind(FIELDS.shown, reader.kind))
      for (let at = reader.decode() - 1, next = 0; at >= 0; at--) {
        const term = reader.terms[at] as number
        if (term === SPACE) continue
        const list = 2 * term + which
        if (timesPlusOne[list] === 0) listsOfRow[listCount++] = list
        timesPlusOne[list] = ((timesPlusOne[list] as number) || 1) + seen
        followers[list] = (followers[list] as number) | next
        next = (followerBits[term] as number) || next
      }
    }
    for (let at = 0; at < listCount; at++) {
      const list = listsOfRow[at] as number
      const times = (timesPlusOne[list] as number) - 1
      visit(
        list,
        4 * (row - (lastRows[list] as number)) + Math.min(times, MANY_TIMES),
        times,
        followers[list] as number,
      )
      followers[list] = 0
      lastRows[list] = row
      timesPlusOne[list] = 0
    }
  })
}
