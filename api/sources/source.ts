import type { Call } from '../postgres/call.ts'
import type { Filters, Match, Query } from '../postgres/query.ts'
import type { PreviewRow, Wanted } from '../postgres/row-preview.ts'
import type { Lexicon } from '../text/lexicon.ts'

export type { Call, Match, Query }

/** What the search verb takes a source's rows for. */
export type Kind = 'entity' | 'fact'

/** A match, before it is ordered among the other sources' and cut to size. */
export interface Hit {
  id: string
  /** The name of its table or folder, which no other source of its category and butler has. */
  source: string
  /** Breaks ties, compared by code point. */
  sortId: string
  /** Lower is better. */
  rank: number
  /** Seconds since 1970. */
  time: number | null
  /** The time is a day's, with no time of day. */
  isDate?: boolean
  title: string
  /** The most UTF-16 units of the title to show. */
  titleLength: number
  /** The match and the text around it. */
  passage: string
  /** For `ranked`: its own spellings of the query's words. */
  words?: string[]
  /** Worked out for the page alone. */
  url(): string | null
  /** Whose it is, if its source is shared. */
  owner?: string
  /** The record as its own application names it, when the query asked for that. */
  record?(): { uuid: string; type: string; data: unknown }
}

/** One butler's part of one category. */
export interface Source {
  category: string
  butler: string
  /** Without one, the verb leaves it out. */
  kind?: Kind
  /** It holds rows of every butler, and `butler` only names the source itself. */
  shared?: boolean
  /** Few installations have it, and whether this one does is not known yet. */
  isUnconfirmed?(): boolean
  /** At least the `query.count` best hits, in any order. Rejects with a `SourceError` when it cannot answer. */
  find(query: Query, call: Call): Promise<Hit[]>
  /** One row that `find` could give. */
  preview(wanted: Wanted, call: Call): Promise<PreviewRow | undefined>
  /** Its words, for corrections. They may be out of date, and may include words of rows that are now hidden. */
  lexicons(call: Call, filters?: Filters): Promise<Lexicon[]>
}

/** The template of a source's links, which for butlers depends on the version of their dashboard. */
export interface Link {
  /** The template that the settings give. Only this one may name columns. */
  configured?: string
  /** Otherwise, the one for the rows of a table. */
  builtIn?(table: string): string | undefined
  /** Finds out what `builtIn` depends on. */
  refresh?(): Promise<void>
}

export const TITLE_LENGTH = 500
export const PROSE_TITLE_LENGTH = 100
