// The wire types. The widget imports this file, so it holds types only.

/** `[start, end)` in UTF-16 units. */
export type Highlight = [start: number, end: number]

export type MatchMode = 'literal' | 'smart' | 'ranked'

/** Which step of the search found a result. */
export type MatchedBy = 'literal' | 'words' | 'typo' | 'ranked'

export interface SearchResult {
  /** Unique together with `category`, `butler` and `source`. */
  id: string
  title: string
  subtitle: string
  butler: string
  category: string
  /** Tells apart the sources that share a category and a butler. */
  source: string
  url: string | null
  /** `excerpt` with `**` around each match; at most 200 UTF-16 units. */
  snippet: string
  excerpt: string
  highlights: { title: Highlight[]; excerpt: Highlight[] }
  /** ISO 8601, in UTC. */
  time: string | null
  /** Where `time` comes from a `date` column: the day, as `2026-06-08`, which no time zone moves. */
  date?: string
  matchedBy: MatchedBy
}

export type DegradedReason = 'unreachable' | 'timeout' | 'denied' | 'missing' | 'error'

/** A source that gave no answer. */
export interface Degraded {
  butler: string
  category: string
  reason: DegradedReason
}

export interface SearchResponse {
  /** A key for every category, in display order. */
  results: Record<string, SearchResult[]>
  total: number
  /** The categories that have further results. */
  more: string[]
  degraded: Degraded[]
  /** The likeliest correction, when there are results for corrections. */
  corrected?: string
  /** A later step of `smart` gave no answer, so there may be other results than these. */
  incomplete?: true
}

/** One result at more length. */
export interface PreviewResponse {
  title: string
  /** At most 4,000 UTF-16 units: the start, or else the stretch with the first match. */
  text: string
  highlights: { title: Highlight[]; text: Highlight[] }
  time: string | null
  date?: string
  /** The searched fields that `text` does not show. */
  fields: { name: string; value: string }[]
}

export type MessageRole = 'user' | 'assistant' | 'system' | 'tool'

/** A part of a record that was too long to be given whole. */
export interface Truncation {
  /** The members that lead to it, such as `['content', 0, 'text']`. */
  path: (string | number)[]
  /** How many UTF-16 units, items or members it has where it is stored. */
  length: number
}

export interface MessageResult {
  sessionId: string
  /** As it is stored, but for secret values. Saiki's `content` can be a list of parts, and it has other members too. */
  message: { role: string; content: unknown; [member: string]: unknown }
  /** What was cut from `message`, if it is over the limit. */
  truncated?: Truncation[]
  /** The match, in the message's letter case. */
  matchedText: string
  /** The text around it; at most 200 UTF-16 units. */
  context: string
  /** The message's place in its session, from 0. */
  messageIndex: number
  butler: string
  time: string | null
  score: number
}

export interface SessionResult {
  sessionId: string
  matchCount: number
  /** The earliest message that matches. */
  firstMatch: MessageResult
  /** Times are milliseconds since 1970. */
  metadata: { createdAt: number | null; lastActivity: number | null; messageCount: number }
}

export interface ConversationResponse<Result> {
  results: Result[]
  /** Over all pages. */
  total: number
  hasMore: boolean
  query: string
  /** The parameters that were used, with their defaults. */
  options: {
    limit: number
    offset: number
    match: MatchMode
    sessionId?: string
    role?: MessageRole
    butlers?: string[]
    after?: string
    before?: string
  }
  degraded: Degraded[]
  corrected?: string
}

export type MessagesResponse = ConversationResponse<MessageResult>
export type SessionsResponse = ConversationResponse<SessionResult>

export interface Category {
  name: string
  label: string
  icon: string
}

export interface SourcesResponse {
  categories: Category[]
  butlers: string[]
}

export type ErrorCode =
  | 'VALIDATION_ERROR'
  | 'UNAUTHORIZED'
  | 'FORBIDDEN'
  | 'NOT_FOUND'
  | 'TOO_LARGE'
  | 'BUSY'
  | 'UNAVAILABLE'
  | 'INTERNAL_ERROR'

export interface ErrorResponse {
  error: { code: ErrorCode; message: string }
}
