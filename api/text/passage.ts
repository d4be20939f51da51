import { passageAround } from './excerpt.ts'
import { foldCase } from './literal.ts'
import { firstHighlight, type Match } from './match.ts'
import { SearchedText } from './words.ts'

/**
 * The stretch that shows why a row matched, from the first of its texts that has one. Of several words, a long one that
 * the title lacks is chosen, since the title is on show anyway.
 */
export function choosePassage(texts: string[], title: string, match: Match): string | undefined {
  for (const sought of inOrderOfInterest(title, match)) {
    for (const text of texts) {
      const found = firstHighlight(text, sought)
      if (found) return passageAround(text, found[0], Math.min(found[1] - found[0], LONGEST_MATCH))
    }
  }
  return undefined
}

/** No query is longer, but its repeats can touch. */
const LONGEST_MATCH = 1024

function inOrderOfInterest(title: string, match: Match): Match[] {
  if (match.by === 'literal') return [match]
  const longestFirst = match.words.toSorted((a, b) => b.text.length - a.text.length)
  const searched = new SearchedText(foldCase(title))
  const words = new Set([...longestFirst.filter(word => !searched.has(word)), ...longestFirst])
  return [...words].map(word => ({ by: 'words', words: [word] }))
}
