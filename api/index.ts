export type {
  Category,
  Degraded,
  DegradedReason,
  ErrorCode,
  ErrorResponse,
  Highlight,
  MatchedBy,
  MatchMode,
  MessageResult,
  MessageRole,
  MessagesResponse,
  PreviewResponse,
  SearchResponse,
  SearchResult,
  SessionResult,
  SessionsResponse,
  SourcesResponse,
  Truncation,
} from './contract.ts'
export { type AppOptions, createApp } from './http/app.ts'
export type { Logger } from './log.ts'
export type { Access } from './search/access.ts'
export type { SearchParameters } from './search/categories.ts'
export type { ConversationOptions } from './search/conversations/request.ts'
export { createSearch, type Search, type SearchOptions } from './search/create-search.ts'
