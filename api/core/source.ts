// The seam between search and the stores. A store gives rows, and knows nothing of words or ranks.
import type { Category } from '../contract/answers.ts'
import type { Call } from './call.ts'
import type { SourceFilter, TableFilter } from './filters.ts'
import type { Filters } from './narrowing.ts'
import type { Row } from './row.ts'
import type { StoredMessage, Summary } from './session.ts'
import type { Tracking } from './tracking.ts'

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
  /** The rules of who sees its rows, and its children's. */
  visible?: string
  childRules?: { table: string; visible: string }[]
  /** It is shown to callers who have `user` though it has no rule, or a filter that it does not have. */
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
  /** People know its rows by their numbers, and not by their ids. */
  hasNumbers?: boolean
  language: string
  filters?: TableFilter[]
  /** For each filter that a CHECK holds to a list, those values. */
  checkedValues?(call: Call): Promise<Map<string, string[] | undefined>>
  /** Says which text that the settings name is not there, and so is not searched. */
  missing?: Error
  /** Text that sorts as its ids do. */
  sortIdOf(id: string): string
  /** These rows as they are now. */
  read(ids: string[], options: ReadOptions, call: Call): Promise<Row[]>
  /** For while it has no index: the ids of at least the first rows that have the text, in the spec's order, or with no text the newest. */
  containing(text: string, filters: Filters, limit: number, call: Call): Promise<string[]>
  conversations?: Conversations
  tracking: Tracking
}

export interface ReadOptions {
  withRecord?: boolean
  withExtras?: boolean
  /** The ids come from a request, and one that no row could have is no error. */
  mayBeMalformed?: boolean
}

export type Conversations =
  /** Each row is a whole one. */
  | { row: 'exchange' }
  /** Each row is one message. */
  | {
      row: 'message'
      /** By conversation, in order. */
      messagesOf(sessions: string[], call: Call): Promise<Map<string, StoredMessage[]>>
      summariesOf(sessions: string[], call: Call): Promise<Map<string, Summary>>
      /** Whether a summary has figures of its own. */
      hasFigures: boolean
    }

/** With the place in the settings where the source was written. */
export function explanationOf({ origin }: Source, { message }: Error): string {
  return origin ? `${origin}: ${message}` : message
}
