// A file's words, on their way to the thread that reads queries.
import { type FilterTest, filterTester } from '../../core/filters.ts'
import { Lexicon, type PackedLexicon } from '../../text/lexicon.ts'
import { type Zone, ZONES } from '../../text/document.ts'
import { countWords } from '../../text/vocabulary.ts'
import { docsMatching, documentOf } from './docs.ts'
import { BEFORE_WORDS, LAST_DOC } from './format.ts'
import type { Sqlite } from './sqlite.ts'

export type WordCount = [zone: Zone, token: string, count: number]

const WORDS_PER_PAGE = 50_000

/** The words after `after`, and the last of them if there may be more. */
export function wordPage(file: Sqlite, zone: Zone, after: string): { lexicon: PackedLexicon; last?: string } {
  const [tokens = null, counts = null, last] =
    file.get<[string | null, string | null, string]>(
      `SELECT group_concat(token, char(10)), group_concat(CAST(count AS INTEGER)), max(token)
      FROM (SELECT token, count FROM words WHERE zone = ? AND token > ? ORDER BY token LIMIT ${WORDS_PER_PAGE})`,
      zone,
      after,
    ) ?? []
  const lexicon = Lexicon.pack(tokens?.split('\n') ?? [], JSON.parse(`[${counts ?? ''}]`))
  return { lexicon, last: lexicon.counts.length === WORDS_PER_PAGE ? last : undefined }
}

/** With their traces. */
export function longTokenCounts(file: Sqlite): WordCount[] {
  return file.all(
    `SELECT zone, token, count FROM words WHERE zone IN (SELECT value FROM json_each(?)) AND token < ?`,
    JSON.stringify(ZONES),
    BEFORE_WORDS,
  )
}

export function changedWords(file: Sqlite, since: number): WordCount[] {
  return file.json(
    'SELECT json_group_array(json_array(zone, token, count)) FROM words WHERE generation > 0 AND generation > ?',
    since,
  )
}

/** The docs that have these ids, or those that have none of them; the newest first. */
export function docNumbers(file: Sqlite, which: 'IN' | 'NOT IN', ids: string[], limit: number): number[] {
  const docs = `SELECT doc FROM docs WHERE id ${which} (SELECT value FROM json_each(?)) ORDER BY doc DESC LIMIT ?`
  return file.json(`SELECT json_group_array(doc) FROM (${docs})`, JSON.stringify(ids), limit)
}

/** The ids of the docs that pass the tests, all of which the expression finds. */
export function idsPassing(file: Sqlite, tests: FilterTest[], expression: string | undefined): string[] {
  const passes = filterTester(tests)
  const ids: string[] = []
  for (const doc of docsMatching(file, expression, 0, LAST_DOC)) if (passes(doc.filterKeys)) ids.push(doc.id)
  return ids
}

export function wordsOfDocs(file: Sqlite, docs: number[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const doc of docs) countWords(documentOf(file, { doc }), counts)
  return counts
}
