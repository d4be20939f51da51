// A text's stems. The indexes hold them, so a change here takes a new name for their function.
import { beyondAscii } from '../fold-sql.ts'

/** BM25 gives next to nothing for more occurrences than these. */
export const MOST_REPEATS = 8
/** A tsvector holds 1 MB, which this many characters of any kind stay under. */
const MOST_CHARACTERS = 100_000
/** The parser would skip what looks like a tag, and keep a path, an address or a compound as one token. */
const JOINERS = ['<', '/', '-', '.', '@']

/** What `to_tsvector` is given for a text: its words apart, and also folded. */
export function forStemming(text: string, foldedWords: (lowered: string) => string, isWide = beyondAscii): string {
  const apart = JOINERS.reduce(
    (sql, joiner) => `replace(${sql}, '${joiner}', ' ')`,
    `left(${text}, ${MOST_CHARACTERS})`,
  )
  return `(
      SELECT CASE WHEN ${isWide('apart')} THEN left(apart || ${foldedWords('lower(apart)')}, ${MOST_CHARACTERS}) ELSE apart END
      FROM (SELECT ${apart} COLLATE "default" AS apart OFFSET 0) AS whole)`
}
