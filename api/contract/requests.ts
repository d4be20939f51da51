// What the API is asked. Each schema checks a request, and gives its type, the OpenAPI document and MCP's input schema.
import * as v from 'valibot'
import { COVERAGES, EFFORTS, EXTRA_KINDS, MESSAGE_ROLES, STRATEGIES, TARGET_TYPES } from './answers.ts'
import {
  filterTests,
  flag,
  instant,
  matchMode,
  MAX_LIMIT,
  MAX_QUERY_CHARACTERS,
  names,
  oneOf,
  optionalQueryText,
  parameterObject,
  queryText,
  text,
  timeZone,
  unlessBlank,
  wholeNumber,
} from './parameters.ts'

const filters = {
  butlers: v.optional(names('butlers')),
  after: v.optional(instant('after')),
  before: v.optional(instant('before')),
  match: v.optional(matchMode(), 'literal'),
}

export const searchRequest = parameterObject({
  q: queryText('q'),
  limit: v.optional(v.pipe(wholeNumber('limit', 1, MAX_LIMIT), v.description('Results in each category')), 5),
  offset: v.optional(wholeNumber('offset', 0, 1000), 0),
  categories: v.optional(names('categories')),
  ...filters,
  timeZone: v.optional(timeZone()),
  filter: v.optional(filterTests()),
  fresh: v.optional(flag('fresh', 'With false, an index that was checked a moment ago is not checked again'), true),
})

const { q: _q, match: _match, ...ofList } = searchRequest.entries
export const listRequest = parameterObject(ofList)

export const previewRequest = parameterObject({
  category: text('category', 200, "The result's category"),
  butler: text('butler', 200, "The result's butler"),
  source: v.optional(text('source', 200, "The result's source; without it, the first that has the id")),
  id: text('id', 4000, "The result's id"),
  q: v.optional(text('q', MAX_QUERY_CHARACTERS, 'What to highlight'), ''),
})

export const CONVERSATION_LIMIT = 20

export const conversationRequest = parameterObject({
  q: optionalQueryText(
    'q',
    `What to search for: 1 to ${MAX_QUERY_CHARACTERS} characters. Optional only with has or tool`,
  ),
  sessionId: v.optional(unlessBlank(text('sessionId', 512, 'Search only this session'))),
  role: v.optional(unlessBlank(oneOf('role', MESSAGE_ROLES))),
  has: v.optional(
    unlessBlank(
      v.pipe(
        oneOf('has', EXTRA_KINDS),
        v.description('Only messages with one of these. The query then also finds the names of files and tools'),
      ),
    ),
  ),
  tool: v.optional(
    unlessBlank(text('tool', 200, 'Only calls and results of the tool with this whole name, in any letter case')),
  ),
  limit: conversationLimit(CONVERSATION_LIMIT),
  offset: v.optional(wholeNumber('offset', 0, 10_000), 0),
  ...filters,
})

/** A default beyond the usual maximum raises that too. */
export function conversationLimit(byDefault: number): v.OptionalSchema<v.GenericSchema<number>, number> {
  return v.optional(wholeNumber('limit', 1, Math.max(MAX_LIMIT, byDefault)), byDefault)
}

const THRESHOLD_EXPECTED = 'threshold must be a number from 0 to 1'

const DEEP_LIMIT = 1000

const verbMembers = parameterObject({
  op: v.literal('search', 'op must be "search", the only verb here'),
  query: queryText('query'),
  target_type: v.nullish(oneOf('target_type', TARGET_TYPES), 'all'),
  coverage: v.nullish(oneOf('coverage', COVERAGES), 'content'),
  strategy: v.nullish(oneOf('strategy', STRATEGIES), 'auto'),
  effort: v.nullish(oneOf('effort', EFFORTS), 'standard'),
  limit: v.nullish(
    v.pipe(wholeNumber('limit', 1, DEEP_LIMIT), v.description(`Over ${MAX_LIMIT} only with deep`)),
    MAX_LIMIT,
  ),
  threshold: v.nullish(
    v.pipe(v.number(THRESHOLD_EXPECTED), v.minValue(0, THRESHOLD_EXPECTED), v.maxValue(1, THRESHOLD_EXPECTED)),
    0,
  ),
  continuation_token: v.nullish(v.string('continuation_token must be the string that the page before gave')),
})

export const verbRequest = v.pipe(
  verbMembers,
  v.check(
    ({ limit, effort }) => limit <= MAX_LIMIT || effort === 'deep',
    `limit must be a whole number from 1 to ${MAX_LIMIT}, or with the effort deep to ${DEEP_LIMIT}`,
  ),
  v.check(
    ({ strategy, coverage }) => strategy !== 'semantic' || coverage !== 'names',
    'coverage must be content or full with the strategy semantic, since a name is embedded with its text',
  ),
)

/** The parameters of `GET /api/search`. */
export type SearchParameters = v.InferInput<typeof searchRequest>
/** The parameters of `GET /api/search/list`. */
export type ListParameters = v.InferInput<typeof listRequest>
export type ListRequest = v.InferOutput<typeof listRequest>
/** The parameters of the conversation routes, beside the query. */
export type ConversationOptions = Omit<v.InferInput<typeof conversationRequest>, 'q'>
export type VerbRequest = v.InferOutput<typeof verbRequest>
