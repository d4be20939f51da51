// text/fold.ts in SQL, for a UTF-8 database.
import { MARKS, PLAIN } from '../text/fold.ts'
import { literal } from './sql.ts'

/** Normalising a long run of marks takes quadratic time, so only this much of a word is folded. */
const LONGEST_WORD = 2000

export function foldSql(text: string): string {
  const singles = PLAIN.filter(([, to]) => to.length === 1)
  const bare = `regexp_replace(normalize(left(${text}, ${LONGEST_WORD}), NFKD), ${literal(MARKS)}, '', 'g')`
  const translated = `translate(normalize(lower(${bare}), NFC),
    ${literal(singles.map(([from]) => from).join(''))}, ${literal(singles.map(([, to]) => to).join(''))})`
  return PLAIN.filter(([, to]) => to.length > 1).reduce(
    (sql, [from, to]) => `replace(${sql}, '${from}', '${to}')`,
    translated,
  )
}

/** A pattern for what a text must have for folding to bring out one of these folded words. Most texts have none. */
export function worthFolding(words: string[]): string {
  // All that folds to a letter or digit of ASCII, or to nothing, lies outside these blocks.
  const never = String.raw`\u0370-\u0590\u0900-\u1AAF\u2010-\u205F\u2500-\u2BFF\u3000-\u31FF\u3400-\u9FFF\uAC00-\uD7AF`
  return String.raw`[^\u0001-\u007F${words.every(word => /^[a-z0-9]+$/.test(word)) ? never : ''}]`
}

export function beyondAscii(text: string): string {
  return `octet_length(${text}) > length(${text})`
}

/** The folded forms of those words of a lower-case text that folding changes, each after a space. */
export function foldedWordsSql(text: string, encoding = { beyondAscii, fold: foldSql }): string {
  return `(
    SELECT coalesce(string_agg(' ' || folded, ''), '') FROM (
      SELECT word, ${encoding.fold('word')} AS folded FROM unnest(string_to_array(${text}, ' ')) AS word
      WHERE ${encoding.beyondAscii('word')} OFFSET 0
    ) AS words WHERE folded <> word)`
}
