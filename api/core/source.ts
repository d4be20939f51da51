// The seam between search and the stores. Search knows a store by nothing else.
import type { Category } from '../contract/answers.ts'
import type { ShownZone } from '../text/document.ts'
import type { Lexicon } from '../text/lexicon.ts'
import type { Match, MessageMatch } from '../text/match.ts'
import type { Call } from './call.ts'
import type { Tracking } from './changes.ts'
import type { ExtrasQuery, RowExtras } from './extras.ts'
import type { SourceFilter, TableFilter } from './filters.ts'
import type { Vectors } from './meaning.ts'
import type { Position } from './order.ts'
import type { Filters, Query } from './query.ts'
import type { Entry, Row } from './row.ts'

/** All that can be searched, in display order. */
export interface Inventory {
  categories: Category[]
  butlers: string[]
  /** Whether any is set up or named. Otherwise `butlers` are only the names of schemas. */
  hasButlers: boolean
  sources: Source[]
}

export interface Inventories {
  /** What a caller is offered: all that is there, and what may be. It waits so long to learn which. */
  offered(waitMs: number): Promise<Inventory>
  /** What is known to be there. */
  confirmed(): Inventory
}

/** One butler's part of one category. Its methods, and those of its tables, reject with a `SourceError`. */
export interface Source {
  category: string
  butler: string
  /** What the search verb takes its rows for. Without one, the verb leaves it out. */
  kind?: 'entity' | 'fact'
  /** It holds rows of every butler, and `butler` only names the source itself. */
  shared?: boolean
  hasMessages?: boolean
  /** What its rows can be narrowed by. */
  filters?: SourceFilter[]
  /** It is shown to callers who are held to a filter that it does not have. */
  isUnfiltered?: boolean
  /** What goes before a row's id in the verb's `uuid`, for rows that are records of their own. */
  uuidPrefix?: string
  /** Set if it has opted in to search by meaning. Its text is read for that as the role that builds indexes. */
  semantic?: { openAsBuilder(call: Call): Promise<Table[]> }
  /** Where in the settings it was written, for messages. */
  origin?: string
  /** Few installations have it, and whether this one does is not known yet. */
  isUnconfirmed?(): boolean
  /** The template of its rows' links, which may take a moment to learn. */
  link(): Promise<(table: Table) => string | undefined>
  /** The tables that it has now: mostly one, and none where an optional one is absent. */
  open(call: Call): Promise<Table[]>
}

/** A table, a view or a folder of files. All that it gives is what the caller may see. */
export interface Table {
  /** No other table of its category and butler has this name. */
  name: string
  /** If its title is running text, what a preview calls that. */
  proseTitle?: string
  /** Its times are days, with no time of day. */
  hasDates?: boolean
  /** Whether a query may be a row's id. */
  isFoundById?: boolean
  language: string
  filters?: TableFilter[]
  /** Set if it may lack changes made after this time, in milliseconds since 1970; `isBehind` if by more than was allowed. */
  lag?: { asOf: number; isBehind: boolean }

  /** At least the rows that match, in order. */
  candidates(query: Query): Cursor
  /** These rows as they are now. */
  read(ids: string[], options: ReadOptions, call: Call): Promise<Row[]>
  /** Where the stems occur, for `ranked`. */
  postings(stems: string[], call: Call): Promise<Postings>
  /** Its words, for corrections. */
  lexicons(call: Call): Promise<Lexicon[]>

  conversations?: Conversations
  /** If its source has opted in, and it has an index. */
  vectors?: Vectors
  /** What an index needs of it, or why it can have none. */
  tracking?: Tracking | { obstacle: string }
}

export interface Candidate extends Position {
  id: string
  /** It is known to match, at this very position. Otherwise it may not match, or match further down. */
  isCertain: boolean
  /** Of the passage that it was found by, if by meaning. A row that no longer has that does not match. */
  digest?: string
}

export interface Cursor {
  /** About `count` more candidates, or fewer. No later one comes before `rest`; without that, there are no more. */
  next(count: number, call: Call): Promise<{ candidates: Candidate[]; rest?: Position }>
  /** Hears that `count` more are needed since few have passed. True if a new cursor would skip what the caller may not see. */
  narrow?(count: number, call: Call): Promise<boolean>
}

export interface ReadOptions {
  withRecord?: boolean
  /** The ids come from a request, and one that no row could have is no error. */
  mayBeMalformed?: boolean
}

/** Rows go by numbers of the table's own choosing. Lengths are in tokens. */
export interface Postings {
  rowCount: number
  totalLengths: { title: number; rest: number }
  /** For each stem and zone, a row's number for each time that it has the stem there. */
  occurrences: Record<ShownZone, number[]>[]
  lengthOf(row: number, part: 'title' | 'rest'): number
  entries(rows: number[], call: Call): Promise<Map<number, Entry>>
}

export interface Conversations {
  /** Whether each row is a whole conversation, or one message. */
  row: 'exchange' | 'message'
  /** Every row with a message that matches any of these, in any order. */
  matching(matches: Match[], filters: MessageFilters, call: Call): AsyncIterable<MatchingRow[]>
  /** How many messages have this text, where that is quicker than listing them. Undefined if rows changed meanwhile. */
  count?(text: string, call: Call): Promise<number | undefined>
  /** Every row with such an attachment, call or result, in any order. */
  withExtras(query: ExtrasQuery, call: Call): Promise<RowExtras[]>
  /** The time of the newest row, leaving out those that are dated in the future. */
  newest(call: Call): Promise<number | null>
  /** No conversation has more messages. */
  longest(call: Call): Promise<number>
  /** For rows that are messages: their conversations, by id. */
  sessions(ids: string[], call: Call): Promise<Map<string, Session>>
  /** For rows that are messages: each one's place in its conversation, from 0, by id. */
  places(entries: Entry[], call: Call): Promise<Map<string, number>>
  /** For rows that are messages: those of one conversation, in the order of their places. */
  idsIn(session: string, call: Call): Promise<string[]>
}

export interface MessageFilters extends Filters {
  /** Rows with no match on word boundaries are not wanted, though a table may still give them. */
  exactOnly?: boolean
}

export interface MatchingRow {
  entry: Entry
  /** For its title, and for its body. */
  parts: (MessageMatch | undefined)[]
}

/** Times are seconds since 1970. */
export interface Session {
  /** How many messages it has. */
  length: number
  /** The store's own figures where it has them, and otherwise those of the messages. */
  createdAt: number | null
  lastActivity: number | null
  messageCount: number
}

/** With the place in the settings where the source was written. */
export function explanationOf({ origin }: Source, { message }: Error): string {
  return origin ? `${origin}: ${message}` : message
}
