import type { Filters, PlainMatch } from '../query.ts'

/** One way to read a query. Its matches keep this share of their score. */
export interface Reading {
  match: PlainMatch
  share: number
}

export interface MessageQuery extends Filters {
  /** A message counts under the first reading that it matches. Or a text, for any of its stems. */
  wanted: Reading[] | { ranked: string }
  /** Each matching message, or each conversation's first. */
  per: 'message' | 'session'
  count: number
  sessionId?: string
  role?: string
  /** The time that counts as the most recent, in seconds since 1970. */
  newest: number
}

/** A match, with no text: that is read only for the page. Times are seconds since 1970. */
export interface MessageRow {
  id: string
  sort_id: string
  /** Which of the row's messages it is. */
  part: number
  session_id: string
  time: number | null
  reading: number
  exact: boolean
  score: number
  /** How many messages or sessions the table has for the query, and the readings that they count under. */
  total: number
  readings: number[]
  /** For a session. */
  matches: number
  created_at: number | null
  last_activity: number | null
  message_count: number
}

export interface MessageText {
  id: string
  part: number
  role: string | null
  text: string
  /** Its place in its conversation, from 0. */
  index: number
  butler?: string | null
  /** As it is stored, but for its secrets. */
  record?(): unknown
  /** Its own spellings of the query's stems. */
  words?: string[]
}
