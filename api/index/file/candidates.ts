// Looking rows up. FTS5 only narrows the docs down, and text/match.ts decides on each one's kept text.
import { comparePositions, type Position } from '../../core/order.ts'
import { filterer, type Query, ranker } from '../../core/query.ts'
import type { Candidate } from '../../core/source.ts'
import { type ZoneTexts, zoneTextsOf } from '../../text/document.ts'
import { FIT, isOn } from '../../text/fit.ts'
import { changedDocs, type Doc, docsMatching, docsWhere, documentOf, rangeOf } from './docs.ts'
import { FIRST_IN_ORDER, LAST_DOC } from './format.ts'
import type { Sqlite } from './sqlite.ts'
import { generationOf } from './state.ts'
import { docNumbers } from './word-lists.ts'

/** An FTS5 expression that finds at least the docs of one rank. Without one, every doc is looked at. */
export interface Tier {
  rank: number
  expression: string | undefined
  /** A doc whose title does not match by itself is not of this rank. */
  isOfTitle?: boolean
  /** It finds few docs, and those of every rank. */
  isOfAllRanks?: boolean
}

interface Lookup {
  query: Query
  isProse: boolean
  tiers: Tier[]
  /** Other docs are passed over. */
  visibleIds?: string[]
}

/** Where a lookup goes on. */
export interface Bookmark {
  /** The expressions may miss docs that were written after this generation, so those are looked at by themselves. */
  since: number
  tier: number
  last?: Doc
}

/** Then other lookups have their turn, and one that is no longer wanted is not asked to go on. */
export const SLICE_MS = 15

export function candidates(
  file: Sqlite,
  { query, isProse, tiers, visibleIds }: Lookup,
  start: Bookmark,
  count: number,
): { candidates: Candidate[]; rest?: Position; bookmark?: Bookmark } {
  const [judge, passes] = [judgeOf(file, query, isProse), filterer(query)]
  const sliceEnds = performance.now() + SLICE_MS
  const since = generationOf(file)
  const found = new Map<number, Candidate>()
  const inOrder = (): Candidate[] => [...found.values()].sort(comparePositions)
  const visible = visibleIds && docNumbers(file, 'IN', visibleIds, visibleIds.length)
  const among = visible && JSON.stringify(visible)
  const consider = (doc: Doc, wanted?: Tier): void => {
    // A doc comes up again in each later tier.
    const rank = !found.has(doc.doc) && passes(doc) ? judge(doc, wanted) : undefined
    if (rank !== undefined) found.set(doc.doc, { id: doc.id, ...positionOf(doc, rank), isCertain: true })
  }

  if (since !== start.since)
    for (const doc of changedDocs(file, start.since)) if (visible?.includes(doc.doc) ?? true) consider(doc)
  if (tiers[0]?.isOfAllRanks) {
    for (const doc of docsMatching(file, tiers[0].expression, 0, LAST_DOC, among)) consider(doc)
    return { candidates: inOrder() }
  }
  const enough = found.size + count
  const hasStrays = docsWhere(file, `doc < ${FIRST_IN_ORDER} LIMIT 1`).length > 0

  for (const [tier, wanted] of tiers.entries()) {
    const { rank, expression } = wanted
    if (tier < start.tier || rank < (query.from?.rank ?? rank)) continue
    const earlier = tier === start.tier ? start.last : undefined
    const [low, high] = rangeOf(file, query, query.from?.rank === rank ? query.from.time : null)
    let last: Doc | undefined
    for (const doc of docsMatching(file, expression, low, earlier ? earlier.doc - 1 : high, among)) {
      consider(doc, wanted)
      if (found.size < enough && performance.now() < sliceEnds) continue
      last = doc
      break
    }
    for (const stray of hasStrays ? docsMatching(file, expression, 0, FIRST_IN_ORDER - 1, among) : []) {
      if ((!earlier || isAfter(stray, earlier)) && (!last || !isAfter(stray, last))) consider(stray, wanted)
    }
    if (last) return { candidates: inOrder(), rest: positionOf(last, rank), bookmark: { since, tier, last } }
  }
  return { candidates: inOrder() }
}

/** Gives a doc's rank. With a tier, only if it is that tier's. */
function judgeOf(file: Sqlite, query: Query, isProse: boolean): (doc: Doc, tier?: Tier) => number | undefined {
  const { match, except = [] } = query
  const rankOf = ranker(query, isProse)
  // Otherwise the rest of a row can rule it out, or give it another rank.
  const isTitleEnough =
    match.by === 'fit'
      ? match.widest.every(own => own.by === 'literal' || !own.without?.length)
      : match.by === 'literal' && except.length === 0
  // A doc that is not of one tier's rank mostly comes up again in the next, and its text is then folded already.
  const known = new Map<number, ZoneTexts>()
  return (doc, tier) => {
    const only = tier?.isOfTitle && isTitleEnough ? 'title' : undefined
    if (!tier || match.by !== 'fit' || tier.rank === FIT.id) {
      const rank = rankOf(documentOf(file, doc, only))
      return !tier || rank === tier.rank ? rank : undefined
    }
    const texts = known.get(doc.doc) ?? zoneTextsOf(documentOf(file, doc, only))
    if (!only) known.set(doc.doc, texts)
    // Had it been on a higher rung, an earlier tier would have offered it. To find that it is not takes the longest.
    return match.rungs.some(rung => rung.rank === tier.rank && isOn(rung, texts)) ? tier.rank : undefined
  }
}

function positionOf({ time, sortId }: Doc, rank: number): Position {
  return { rank, time, sortId }
}

function isAfter(a: Doc, b: Doc): boolean {
  return comparePositions(positionOf(a, 0), positionOf(b, 0)) > 0
}
