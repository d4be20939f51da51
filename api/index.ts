import './require-in-bundle.ts'

export type { SettingsInput, SourceInput } from './config/settings-input.ts'
export type {
  Attachment,
  Category,
  Degraded,
  DegradedReason,
  ErrorCode,
  ErrorResponse,
  ExtraKind,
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
} from './contract/answers.ts'
export type {
  RecordParameters,
  RecordResponse,
  SessionMessage,
  SessionParameters,
  SessionResponse,
} from './contract/reading.ts'
export type { ConversationOptions, ListParameters, SearchParameters } from './contract/requests.ts'
export type { Logger } from './core/logger.ts'
export { createSearch, type Search, type SearchOptions } from './create.ts'
export { type AppOptions, createApp } from './http/app.ts'
export type { Access } from './search/access.ts'
