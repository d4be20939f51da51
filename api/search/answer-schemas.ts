// The answers as valibot schemas, for the OpenAPI document and MCP. Each is held to its wire type.
import * as v from 'valibot'
import type * as Wire from '../contract.ts'
import { verbSchema } from './verb/request.ts'
import type { VerbResult } from './verb/verb.ts'

type Of<Type> = v.GenericSchema<unknown, Type>

const count = v.pipe(v.number(), v.integer())
const time = v.nullable(v.pipe(v.string(), v.description('ISO 8601, in UTC')))
const date = v.optional(v.pipe(v.string(), v.description('The day, where the time comes from a date column')))
const highlights = v.pipe(v.array(v.strictTuple([count, count])), v.description('[start, end) in UTF-16 units'))

export const degraded = v.pipe(
  v.array(
    v.object({
      butler: v.string(),
      category: v.string(),
      reason: v.picklist(['unreachable', 'timeout', 'denied', 'missing', 'error']),
    }),
  ),
  v.description('The sources that gave no answer, so results may be missing'),
) satisfies Of<Wire.Degraded[]>

export const searchResult = v.object({
  id: v.string(),
  title: v.string(),
  subtitle: v.string(),
  butler: v.string(),
  category: v.string(),
  source: v.string(),
  url: v.nullable(v.string()),
  snippet: v.string(),
  excerpt: v.string(),
  highlights: v.object({ title: highlights, excerpt: highlights }),
  time,
  date,
  matchedBy: v.picklist(['literal', 'words', 'typo', 'ranked']),
}) satisfies Of<Wire.SearchResult>

export const searchAnswer = v.object({
  results: v.record(v.string(), v.array(searchResult)),
  total: count,
  more: v.array(v.string()),
  degraded,
  corrected: v.optional(v.string()),
  incomplete: v.optional(v.literal(true)),
}) satisfies Of<Wire.SearchResponse>

export const sourcesAnswer = v.object({
  categories: v.array(v.object({ name: v.string(), label: v.string(), icon: v.string() })),
  butlers: v.array(v.string()),
}) satisfies Of<Wire.SourcesResponse>

export const previewAnswer = v.object({
  title: v.string(),
  text: v.string(),
  highlights: v.object({ title: highlights, text: highlights }),
  time,
  date,
  fields: v.array(v.object({ name: v.string(), value: v.string() })),
}) satisfies Of<Wire.PreviewResponse>

const truncated = v.optional(
  v.pipe(
    v.array(v.object({ path: v.array(v.union([v.string(), count])), length: count })),
    v.description('The parts that were cut to keep the answer within its limit, and their whole lengths'),
  ),
) satisfies Of<Wire.Truncation[] | undefined>

export const messageResult = v.object({
  sessionId: v.string(),
  message: v.objectWithRest({ role: v.string(), content: v.unknown() }, v.unknown()),
  truncated,
  matchedText: v.string(),
  context: v.string(),
  messageIndex: count,
  butler: v.string(),
  time,
  score: v.number(),
}) satisfies Of<Wire.MessageResult>

export const sessionResult = v.object({
  sessionId: v.string(),
  matchCount: count,
  firstMatch: messageResult,
  metadata: v.object({
    createdAt: v.nullable(v.number()),
    lastActivity: v.nullable(v.number()),
    messageCount: v.number(),
  }),
}) satisfies Of<Wire.SessionResult>

export const conversationEntries = {
  total: count,
  hasMore: v.boolean(),
  query: v.string(),
  options: v.object({
    limit: count,
    offset: count,
    match: v.picklist(['literal', 'smart', 'ranked']),
    sessionId: v.optional(v.string()),
    role: v.optional(v.picklist(['user', 'assistant', 'system', 'tool'])),
    butlers: v.optional(v.array(v.string())),
    after: v.optional(v.string()),
    before: v.optional(v.string()),
  }),
  degraded,
  corrected: v.optional(v.string()),
}

export const messagesAnswer = v.object({
  results: v.array(messageResult),
  ...conversationEntries,
}) satisfies Of<Wire.MessagesResponse>
export const sessionsAnswer = v.object({
  results: v.array(sessionResult),
  ...conversationEntries,
}) satisfies Of<Wire.SessionsResponse>

const asked = verbSchema.entries
export const verbAnswer = v.object({
  query: v.string(),
  target_type: asked.target_type.wrapped,
  coverage: asked.coverage.wrapped,
  strategy: asked.strategy.wrapped,
  effort: asked.effort.wrapped,
  count,
  results: v.array(
    v.object({
      kind: v.picklist(['entity', 'fact']),
      uuid: v.string(),
      type: v.string(),
      data: v.unknown(),
      truncated,
      score: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
    }),
  ),
  continuation_token: v.nullable(v.string()),
  degraded,
}) satisfies Of<VerbResult>
