import type { Match, Query } from '../postgres/query.ts'
import type { PreviewRow } from '../postgres/row-preview.ts'
import type { Lexicon } from '../text/lexicon.ts'

export type { Match, Query }

/** A match, before it is ordered among the other sources' and cut to size. */
export interface Hit {
  id: string
  /** Breaks ties, compared by code point. */
  sortId: string
  /** Lower is better. */
  rank: number
  /** Seconds since 1970. */
  time: number | null
  title: string
  /** The most UTF-16 units of the title to show. */
  titleLength: number
  /** The match and the text around it. */
  passage: string
  /** For `ranked`: its own spellings of the query's words. */
  words?: string[]
  url: string | null
}

/** One butler's part of one category. */
export interface Source {
  category: string
  butler: string
  /** At least the `query.count` best hits, in any order. Rejects with a `SourceError` when it cannot answer. */
  find(query: Query, signal: AbortSignal): Promise<Hit[]>
  /** One row that `find` could give, with the stretch of each text that has the first of `needles` to be found. */
  preview(id: string, needles: string[], signal: AbortSignal): Promise<PreviewRow | undefined>
  /** Its words, for corrections. They may be out of date, and may include words of rows that are now hidden. */
  lexicons(signal: AbortSignal): Promise<Lexicon[]>
}

/** A link's template, which for butlers depends on the version of their dashboard. */
export type LinkTemplate = () => Promise<string | undefined>

export const TITLE_LENGTH = 500
export const PROSE_TITLE_LENGTH = 100
