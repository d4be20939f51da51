import * as v from 'valibot'
import {
  conversationEntries,
  messageResult,
  type MessagesResponse,
  searchAnswer,
  type SearchResponse,
  sessionResult,
  type SessionsResponse,
} from '../contract/answers.ts'
import { MAX_QUERY_CHARACTERS, oneOf, queryText } from '../contract/parameters.ts'
import { conversationLimit, conversationRequest, searchRequest } from '../contract/requests.ts'
import { parse } from '../search/parse.ts'
import { takeQuery } from './arguments.ts'
import { briefMessage, briefRecord, briefResult, shorten } from './brief.ts'
import type { Tool } from './tool.ts'
import { aboutButlers, aboutCategories, aboutFailures, aboutNames, aboutSmart } from './wording.ts'

const HISTORY_LIMIT = 10
const HOW_TO_MATCH =
  'By default the query is matched as it is typed: for names and keywords set match to smart, and for a whole question to ranked.'

const truncated = v.optional(
  v.pipe(v.literal(true), v.description('Results were left out to keep this short; use offset for the rest')),
)
const mode = v.optional(
  v.pipe(oneOf('mode', ['messages', 'sessions']), v.description('Single messages, or the sessions that hold them')),
  'messages',
)

/** Neither can be required, since the other will do. */
function queryUnder(name: string, otherName: string, when: string): v.ObjectEntries {
  const described = (text: string): v.GenericSchema => v.optional(v.pipe(v.string(), v.description(text)))
  return {
    [name]: described(`What to search for: 1 to ${MAX_QUERY_CHARACTERS} characters. ${when}`),
    [otherName]: described(`Another name for ${name}`),
  }
}

const { q: _, ...historyEntries } = conversationRequest.entries

export const searchHistory: Tool = {
  name: 'search_history',
  describe: offer =>
    offer.hasConversations
      ? 'Search conversations for messages, or for the sessions that hold them; read_session then reads one. ' +
        `${HOW_TO_MATCH} With has or tool, the query is optional and also finds the names of files and tools.${aboutButlers(offer)}`
      : 'Searches conversations, but this server has none. Use search.',
  input: {
    ...queryUnder('query', 'q', 'Required, unless has or tool is given'),
    mode,
    ...historyEntries,
    limit: conversationLimit(HISTORY_LIMIT),
  },
  output: { results: v.array(v.union([messageResult, sessionResult])), ...conversationEntries, truncated },
  async call(service, input, signal) {
    const { query, rest } = takeQuery(input)
    if (!rest.has && !rest.tool) parse(queryText('query'), query)
    const method = parse(mode, rest.mode) === 'sessions' ? 'searchSessions' : 'searchMessages'
    const ask = (changes = {}): Promise<MessagesResponse | SessionsResponse> =>
      service[method](query, { limit: HISTORY_LIMIT, ...rest, ...changes }, { signal })
    const answer = await ask()

    if (answer.total === 0 && answer.degraded.length === 0) {
      const isLiteral = answer.options.match === 'literal' && answer.query !== ''
      const smart = isLiteral ? await ask({ match: 'smart', offset: 0, limit: 3 }) : undefined
      const examples = smart?.results.map(result => ('firstMatch' in result ? result.firstMatch : result).context) ?? []
      const notes = smart && isTelling(smart) ? [aboutSmart(String(smart.total), smart.corrected, examples)] : []
      return { answer, notes: examples.length > 0 ? notes : [...notes, ...aboutNames(answer.options)] }
    }

    const results = answer.results.map(result =>
      'firstMatch' in result ? { ...result, firstMatch: briefMessage(result.firstMatch) } : briefMessage(result),
    )
    const isCut = shorten([results]).size > 0
    return {
      answer: { ...answer, results, ...(isCut && { hasMore: true, truncated: true }) },
      ...aboutFailures(answer, answer.total === 0),
    }
  },
}

const { q: __, ...searchEntries } = searchRequest.entries

export const search: Tool = {
  name: 'search',
  describe: offer =>
    `Search this server's records; read_record then reads one. ${HOW_TO_MATCH} ${aboutCategories(offer)}${aboutButlers(offer)}`,
  input: { ...queryUnder('q', 'query', 'Required'), ...searchEntries },
  output: {
    ...searchAnswer.entries,
    results: v.record(v.string(), v.array(briefResult)),
    best: v.optional(briefResult),
    truncated,
  },
  async call(service, input, signal) {
    const { query: q, rest } = takeQuery(input)
    const ask = (changes = {}): Promise<SearchResponse> => service.search({ ...rest, q, ...changes }, { signal })
    const answer = await ask()

    const isFirstLiteralPage = (rest.match ?? 'literal') === 'literal' && !Number(rest.offset)
    if (answer.total === 0 && answer.degraded.length === 0 && isFirstLiteralPage) {
      const smart = await ask({ match: 'smart' })
      const titles = [smart.best ?? [], ...Object.values(smart.results)].flat().map(({ title }) => title)
      const count = `${smart.more.length > 0 ? 'more than ' : ''}${smart.total}`
      return { answer, notes: isTelling(smart) ? [aboutSmart(count, smart.corrected, titles)] : [] }
    }

    const lists = Object.entries(answer.results).map(([name, found]) => [name, found.map(briefRecord)] as const)
    const cut = shorten(lists.map(([, list]) => list))
    const brief = {
      ...answer,
      results: Object.fromEntries(lists),
      ...(answer.best && { best: briefRecord(answer.best) }),
      total: lists.reduce((sum, [, list]) => sum + list.length, 0),
      more: lists.flatMap(([name, list]) => (cut.has(list) || answer.more.includes(name) ? name : [])),
      ...(cut.size > 0 && { truncated: true }),
    }
    return { answer: brief, ...aboutFailures(answer, answer.total === 0) }
  },
}

/** That a search found nothing says little if it did not finish. */
function isTelling({ total, degraded, incomplete }: SearchResponse | MessagesResponse | SessionsResponse): boolean {
  return total > 0 || (degraded.length === 0 && !incomplete)
}
