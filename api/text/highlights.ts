// Where a match stands in a text that is shown.
import { LRUCache } from 'lru-cache'
import type { Highlight } from '../contract/answers.ts'
import { PASSAGE_MARGIN, passageAround } from './excerpt.ts'
import { findMatches } from './literal.ts'
import type { Match } from './match.ts'
import { FoldedText } from './folded-text.ts'

const STRETCH = 20_000
const STRETCH_OVERLAP = 2000
/** No query is longer, but its repeats can touch. */
const LONGEST_MATCH = 1024
/** A row's texts are looked through for one word after another. */
const foldedTexts = new LRUCache<string, FoldedText>({ max: 8, memoMethod: text => new FoldedText(text) })

export function highlightsIn(text: string, match: Match): Highlight[] {
  return match.by === 'literal' ? findMatches(text, match.text) : foldedTexts.memo(text).findAll(match.words)
}

/** A long text is read a stretch at a time, and no further than its first match. */
export function firstHighlight(text: string, match: Match): Highlight | undefined {
  for (let start = 0; start < text.length; start += STRETCH) {
    // A stretch reaches into its neighbours, so that no word or match is judged by its cut end.
    const from = Math.max(start - STRETCH_OVERLAP, 0)
    const found = highlightsIn(text.slice(from, start + STRETCH + STRETCH_OVERLAP), match).find(
      ([at]) => from + at >= start,
    )
    if (found && from + found[0] < start + STRETCH) return [from + found[0], from + found[1]]
  }
  return undefined
}

/**
 * The stretch that shows why a row matched, from the first of its texts that has one. Of several words, a long one that
 * the title lacks is chosen, since the title is on show anyway. With no words, it is the start.
 */
export function choosePassage(texts: string[], title: string, match: Match): string | undefined {
  if (match.by === 'words' && match.words.length === 0) return texts.find(Boolean)?.slice(0, 2 * PASSAGE_MARGIN)
  for (const sought of inOrderOfInterest(title, match)) {
    for (const text of texts) {
      const found = firstHighlight(text, sought)
      if (found) return passageAround(text, found[0], Math.min(found[1] - found[0], LONGEST_MATCH))
    }
  }
  return undefined
}

function inOrderOfInterest(title: string, match: Match): Match[] {
  if (match.by === 'literal' || match.words.length === 1) return [match]
  const longestFirst = match.words
    .toSorted((a, b) => b.text.length - a.text.length)
    .map((word): Match => ({ by: 'words', words: [word] }))
  return [...new Set([...longestFirst.filter(word => !firstHighlight(title, word)), ...longestFirst])]
}
