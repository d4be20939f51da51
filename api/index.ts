export type {
  Category,
  Degraded,
  DegradedReason,
  ErrorCode,
  ErrorResponse,
  Highlight,
  MatchedBy,
  MatchMode,
  PreviewResponse,
  SearchResponse,
  SearchResult,
  SourcesResponse,
} from './contract.ts'
export { type AppOptions, createApp } from './http/app.ts'
export type { Logger } from './log.ts'
export { createSearch, type Search, type SearchOptions } from './search/create-search.ts'
export type { SearchParameters } from './search/request.ts'
