import type { Call } from './call.ts'
import type { Database } from './database.ts'

const STEMS = `SELECT word, (tsvector_to_array(to_tsvector($2::regconfig, word)))[1] AS stem FROM unnest($1::text[]) AS word`

/** Gives the stem of each word but the stop words. */
export type Stemmer = (words: string[], call: Call) => Promise<Map<string, string>>

/** For text that is not in the database, so that it is stemmed as rows are. */
export function createStemmer(database: Database, language: string): Stemmer {
  return async (words, call) => {
    const values = [[...new Set(words)], language]
    const rows = await database.read<{ word: string; stem: string | null }>({ text: STEMS, values }, call)
    return new Map(rows.flatMap(({ word, stem }) => (stem === null ? [] : [[word, stem]])))
  }
}
