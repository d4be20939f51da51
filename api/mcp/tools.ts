import * as v from 'valibot'
import {
  conversationEntries,
  type Degraded,
  messageResult,
  type MessageResult,
  searchAnswer,
  searchResult,
  sessionResult,
} from '../contract/answers.ts'
import { MAX_LIMIT, oneOf, parameterObject, queryText, wholeNumber } from '../contract/parameters.ts'
import { conversationRequest, searchRequest } from '../contract/requests.ts'
import type { Engine } from '../search/engine.ts'
import { parse } from '../search/parse.ts'
import { cutTitle } from '../text/excerpt.ts'

export interface Tool {
  name: string
  description: string
  input: v.GenericSchema
  output: v.GenericSchema
  call(engine: Engine, input: unknown, signal: AbortSignal): Promise<{ total: number; degraded: Degraded[] }>
}

/** About 4,000 tokens. */
const MOST_CHARACTERS = 16_000
const CONTENT_LENGTH = 400

const truncated = v.optional(
  v.pipe(v.literal(true), v.description('Results were left out to keep this short; use offset for the rest')),
)
const { q: _, limit: __, ...filters } = conversationRequest.entries
const historyInput = parameterObject({
  query: queryText('query'),
  mode: v.optional(
    v.pipe(oneOf('mode', ['messages', 'sessions']), v.description('Single messages, or the sessions that hold them')),
    'messages',
  ),
  limit: v.optional(wholeNumber('limit', 1, MAX_LIMIT), 10),
  ...filters,
})
const briefResult = v.omit(searchResult, ['subtitle', 'source', 'snippet', 'highlights'])

export const TOOLS: Tool[] = [
  {
    name: 'search_history',
    description: 'Search through conversation history and sessions. For a whole question, set match to ranked.',
    input: historyInput,
    output: v.object({ results: v.array(v.union([messageResult, sessionResult])), ...conversationEntries, truncated }),
    async call(engine, input, signal) {
      const { query, mode, ...options } = parse(historyInput, input)
      const answer = await engine[mode === 'sessions' ? 'searchSessions' : 'searchMessages'](query, options, { signal })
      const results = answer.results.map(result =>
        'firstMatch' in result ? { ...result, firstMatch: brief(result.firstMatch) } : brief(result),
      )
      return { ...answer, results, ...(shorten([results]).size > 0 && { hasMore: true, truncated: true }) }
    },
  },
  {
    name: 'search',
    description:
      "Search every category of records: sessions, contacts, entities, state, skills, research and the application's own " +
      'tables. For names and keywords set match to smart, and for a whole question to ranked.',
    input: searchRequest,
    output: v.object({
      ...searchAnswer.entries,
      results: v.record(v.string(), v.array(briefResult)),
      best: v.optional(briefResult),
      truncated,
    }),
    async call(engine, input, signal) {
      const answer = await engine.search(input, { signal })
      const lists = Object.entries(answer.results).map(
        ([name, found]) => [name, found.map(result => v.parse(briefResult, result))] as const,
      )
      const cut = shorten(lists.map(([, list]) => list))
      return {
        ...answer,
        results: Object.fromEntries(lists),
        ...(answer.best && { best: v.parse(briefResult, answer.best) }),
        total: lists.reduce((sum, [, list]) => sum + list.length, 0),
        more: lists.flatMap(([name, list]) => (cut.has(list) || answer.more.includes(name) ? name : [])),
        ...(cut.size > 0 && { truncated: true }),
      }
    },
  },
]

/** The start of the message stands for all of it, since `context` has the match. */
function brief({ message: { role, content }, ...result }: MessageResult): MessageResult {
  const text = typeof content === 'string' ? cutTitle(content, [], CONTENT_LENGTH).text : result.context
  return { ...result, truncated: undefined, message: { role: String(role), content: text } }
}

/** Takes results off the longest list until all fit, and returns the lists that lost some. */
function shorten(lists: unknown[][]): Set<unknown[]> {
  const cut = new Set<unknown[]>()
  for (let size = JSON.stringify(lists).length; size > MOST_CHARACTERS;) {
    const longest = lists.reduce((a, b) => (b.length > a.length ? b : a))
    if (longest.length === 0) break
    size -= JSON.stringify(longest.pop()).length
    cut.add(longest)
  }
  return cut
}
