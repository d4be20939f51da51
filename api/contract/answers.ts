// What the API answers. Each schema gives the TypeScript type, the OpenAPI document and MCP's output schema.
import * as v from 'valibot'

export const count = v.pipe(v.number(), v.integer())
export const described = <Schema extends v.GenericSchema>(
  schema: Schema,
  text: string,
): v.GenericSchema<unknown, v.InferOutput<Schema>> =>
  v.pipe(schema as v.GenericSchema<unknown, v.InferOutput<Schema>>, v.description(text))

export const time = v.nullable(described(v.string(), 'ISO 8601, in UTC'))
export const date = v.optional(described(v.string(), 'The day, as 2026-06-08, where the time comes from a date column'))
const highlight = v.strictTuple([count, count])
const highlights = described(v.array(highlight), '[start, end) in UTF-16 units')

export const MATCH_MODES = ['literal', 'smart', 'ranked', 'semantic', 'hybrid'] as const
export const MESSAGE_ROLES = ['user', 'assistant', 'system', 'tool'] as const
export const EXTRA_KINDS = ['attachment', 'tool_call', 'tool_result'] as const
export const TARGET_TYPES = ['entity', 'fact', 'all'] as const
export const COVERAGES = ['names', 'content', 'full'] as const
export const STRATEGIES = ['fuzzy', 'auto', 'semantic'] as const
export const EFFORTS = ['quick', 'standard', 'deep'] as const

const degradedSource = v.object({
  butler: v.string(),
  category: v.string(),
  reason: v.picklist(['unreachable', 'timeout', 'denied', 'missing', 'error']),
})

/** What every kind of search says about how complete its answer is. */
export const completeness = {
  degraded: described(v.array(degradedSource), 'The sources that gave no answer, so results may be missing'),
  incomplete: v.optional(
    described(
      v.literal(true),
      'There may be other results: an index is not ready, a column is missing, or a step did not finish',
    ),
  ),
  asOf: v.optional(described(v.string(), 'Changes up to this time are found; later ones may not be')),
}

const truncation = v.object({ path: v.array(v.union([v.string(), count])), length: count })
const truncated = v.optional(
  described(
    v.array(truncation),
    'The parts that were cut to keep the answer within its limit, and their whole lengths',
  ),
)

export const searchResult = v.object({
  id: described(v.string(), 'Unique together with category, butler and source'),
  title: v.string(),
  subtitle: described(v.string(), "Its source's subtitle, or with none its butler and category"),
  butler: v.string(),
  category: v.string(),
  source: described(v.string(), 'Tells apart the sources that share a category and a butler'),
  url: v.nullable(v.string()),
  snippet: described(v.string(), 'The excerpt with ** around each match; at most 200 UTF-16 units'),
  excerpt: v.string(),
  highlights: v.object({ title: highlights, excerpt: highlights }),
  time,
  date,
  inactive: v.optional(described(v.literal(true), 'It is closed, archived or the like')),
  matchedBy: described(
    v.picklist(['literal', 'words', 'typo', 'ranked', 'semantic']),
    'Which step of the search found it',
  ),
})

export const searchAnswer = v.object({
  results: described(v.record(v.string(), v.array(searchResult)), 'A key for every category, in display order'),
  total: count,
  more: described(v.array(v.string()), 'The categories that have further results'),
  best: v.optional(
    described(searchResult, 'With any match but literal, on the first page: the one of the results that fits best'),
  ),
  corrected: v.optional(described(v.string(), 'The likeliest correction, when there are results for corrections')),
  ...completeness,
})

const category = v.object({ name: v.string(), label: v.string(), icon: v.string() })
const filter = v.object({
  name: v.string(),
  values: v.optional(described(v.array(v.string()), 'All that it can have, where its type or a CHECK lists them')),
})

export const sourcesAnswer = v.object({
  categories: v.array(
    v.object({
      ...category.entries,
      filters: v.optional(described(v.array(filter), 'What the parameter filter can narrow it by, if anything')),
    }),
  ),
  butlers: v.array(v.string()),
  hasButlers: v.optional(
    described(v.literal(false), "No butler is set up or named, so a result's butler is only the name of its schema"),
  ),
})

export const previewAnswer = v.object({
  title: v.string(),
  text: described(v.string(), 'At most 4,000 UTF-16 units: the start, or else the stretch with the first match'),
  textName: v.optional(described(v.string(), 'The field that text is from')),
  highlights: v.object({ title: highlights, text: highlights }),
  time,
  date,
  fields: described(
    v.array(v.object({ name: v.string(), value: v.string() })),
    "The subtitle's columns, and the searched fields that text does not show",
  ),
})

const attachment = v.object({ filename: v.optional(v.string()), mimeType: v.optional(v.string()) })

export const messageResult = v.object({
  sessionId: v.string(),
  message: described(
    v.objectWithRest({ role: v.string(), content: v.unknown() }, v.unknown()),
    'As it is stored, but for secret values',
  ),
  truncated,
  attachments: v.optional(described(v.array(attachment), 'With has or tool: its images and files, if it has any')),
  tools: v.optional(described(v.array(v.string()), 'With has or tool: the tools that it calls or is the result of')),
  matchedText: described(v.string(), "The match, in the message's letter case; empty without a query"),
  context: described(v.string(), 'The text around it; at most 200 UTF-16 units'),
  messageIndex: described(count, "The message's place in its session, from 0"),
  butler: v.string(),
  time,
  score: v.number(),
})

export const sessionResult = v.object({
  sessionId: v.string(),
  matchCount: count,
  firstMatch: messageResult,
  metadata: described(
    v.object({ createdAt: v.nullable(v.number()), lastActivity: v.nullable(v.number()), messageCount: v.number() }),
    'Times are milliseconds since 1970',
  ),
})

export const conversationEntries = {
  total: described(count, 'Over all pages'),
  hasMore: v.boolean(),
  query: v.string(),
  options: v.object({
    limit: count,
    offset: count,
    match: v.picklist(MATCH_MODES),
    sessionId: v.optional(v.string()),
    role: v.optional(v.picklist(MESSAGE_ROLES)),
    has: v.optional(v.picklist(EXTRA_KINDS)),
    tool: v.optional(v.string()),
    butlers: v.optional(v.array(v.string())),
    after: v.optional(v.string()),
    before: v.optional(v.string()),
  }),
  corrected: v.optional(v.string()),
  ...completeness,
}
export const messagesAnswer = v.object({ results: v.array(messageResult), ...conversationEntries })
export const sessionsAnswer = v.object({ results: v.array(sessionResult), ...conversationEntries })

const detail = v.optional(v.nullable(v.string()))
/** MemoGarden's own, as it stores them: the first five for an entity, and the others for a fact. */
const recordDetails = {
  hash: detail,
  previous_hash: detail,
  version: v.optional(v.nullable(count)),
  created_at: detail,
  updated_at: detail,
  metadata: v.optional(v.unknown()),
  integrity_hash: detail,
  realized_at: detail,
  canonical_at: detail,
  fidelity: detail,
}

export const verbAnswer = v.object({
  query: v.string(),
  target_type: v.picklist(TARGET_TYPES),
  coverage: v.picklist(COVERAGES),
  strategy: v.picklist(STRATEGIES),
  effort: v.picklist(EFFORTS),
  count,
  results: v.array(
    v.object({
      kind: v.picklist(['entity', 'fact']),
      uuid: v.string(),
      type: v.string(),
      data: v.unknown(),
      truncated,
      ...recordDetails,
      score: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
    }),
  ),
  continuation_token: v.nullable(v.string()),
  ...completeness,
})

export const errorAnswer = v.object({
  error: v.object({
    code: v.picklist([
      'UNAUTHORIZED',
      'FORBIDDEN',
      'NOT_FOUND',
      'TOO_LARGE',
      'VALIDATION_ERROR',
      'INTERNAL_ERROR',
      'BUSY',
      'UNAVAILABLE',
    ]),
    message: v.string(),
  }),
})

/** `[start, end)` in UTF-16 units. */
export type Highlight = v.InferOutput<typeof highlight>
export type MatchMode = (typeof MATCH_MODES)[number]
export type MessageRole = (typeof MESSAGE_ROLES)[number]
export type ExtraKind = (typeof EXTRA_KINDS)[number]
export type Attachment = v.InferOutput<typeof attachment>
export type Degraded = v.InferOutput<typeof degradedSource>
export type DegradedReason = Degraded['reason']
export type Truncation = v.InferOutput<typeof truncation>
export type SearchResult = v.InferOutput<typeof searchResult>
export type MatchedBy = SearchResult['matchedBy']
export type SearchResponse = v.InferOutput<typeof searchAnswer>
export type Completeness = Pick<SearchResponse, keyof typeof completeness>
export type Category = v.InferOutput<typeof category>
export type OfferedFilter = v.InferOutput<typeof filter>
export type SourcesResponse = v.InferOutput<typeof sourcesAnswer>
export type PreviewResponse = v.InferOutput<typeof previewAnswer>
export type MessageResult = v.InferOutput<typeof messageResult>
export type SessionResult = v.InferOutput<typeof sessionResult>
export type MessagesResponse = v.InferOutput<typeof messagesAnswer>
export type SessionsResponse = v.InferOutput<typeof sessionsAnswer>
export type VerbResponse = v.InferOutput<typeof verbAnswer>
export type ErrorResponse = v.InferOutput<typeof errorAnswer>
export type ErrorCode = ErrorResponse['error']['code']
