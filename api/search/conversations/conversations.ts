import type { ConversationResponse, MessageResult, MessagesResponse, SessionsResponse } from '../../contract.ts'
import type { MessageQuery, MessageRow, MessageText } from '../../postgres/conversations/query.ts'
import { forDisplay } from '../../postgres/json-sql.ts'
import { boundedPattern } from '../../postgres/matching/literal-sql.ts'
import type { Match } from '../../sources/source.ts'
import { foldCase } from '../../text/literal.ts'
import { cutExcerpt, PASSAGE_MARGIN, passageAround } from '../../text/excerpt.ts'
import { parse } from '../parameters.ts'
import { isoTime, matchesIn, milliseconds } from '../result.ts'
import type { Scope } from '../scope.ts'
import { queryWords } from '../smart/query-words.ts'
import { spell } from '../smart/readings.ts'
import { askTables, findMatches, hasMessages } from './find.ts'
import { conversationSchema } from './request.ts'

export function searchMessages(scope: Scope, parameters: unknown): Promise<MessagesResponse> {
  return search(scope, parameters, 'message', result => result)
}

export function searchSessions(scope: Scope, parameters: unknown): Promise<SessionsResponse> {
  return search(scope, parameters, 'session', (firstMatch, row) => ({
    sessionId: row.session_id,
    matchCount: row.matches,
    firstMatch,
    metadata: {
      createdAt: milliseconds(row.created_at),
      lastActivity: milliseconds(row.last_activity),
      messageCount: row.message_count,
    },
  }))
}

async function search<Result>(
  scope: Scope,
  parameters: unknown,
  per: MessageQuery['per'],
  shape: (message: MessageResult, row: MessageRow) => Result,
): Promise<ConversationResponse<Result>> {
  const { q, ...options } = parse(conversationSchema, parameters)
  const { limit, offset, butlers, after, before, match, sessionId, role } = options
  const run = scope.start({ butlers, where: hasMessages }, { count: offset + limit, after, before })
  const { rows, total, wanted, correction } = await findMatches(run, q, match, { per, sessionId, role })

  const page = rows.slice(offset, offset + limit)
  run.stopAt(1)
  const texts = await askTables(
    run,
    (table, call, source) =>
      table.read(
        page.flatMap(item => (item.source === source ? item.row : [])),
        match === 'ranked' ? q : undefined,
        call,
      ),
    [...new Set(page.map(({ source }) => source))],
  )
  const found = page.flatMap(({ source, row }) => {
    const text = texts.get(source)?.find(({ id, part }) => id === row.id && part === row.part)
    const by = 'ranked' in wanted ? undefined : wanted[row.reading]?.match
    return text ? { row, message: toMessage(row, text, by ?? { by: 'ranked', text: q }, source.butler) } : []
  })
  return {
    results: found.map(({ message, row }) => shape(message, row)),
    total,
    hasMore: offset + limit < total,
    query: q,
    options,
    degraded: run.failed,
    ...(correction && {
      corrected: spell(queryWords(q), correction, found.map(({ message }) => message.context).join(' ')),
    }),
  }
}

function toMessage(
  row: MessageRow,
  { text, role, record, index, butler, words }: MessageText,
  match: Match,
  owner: string,
): MessageResult {
  const exactAt = row.exact && match.by === 'literal' ? exactPlace(text, match.text) : undefined
  const [start, end] = exactAt ?? matchesIn(text, { match, words })[0] ?? [0, 0]
  const passage = passageAround(text, start, end - start)
  const lead = Math.min(start, PASSAGE_MARGIN)
  return {
    sessionId: row.session_id,
    message: (record ?? { role: role ?? '', content: text }) as MessageResult['message'],
    matchedText: text.slice(start, end),
    context: forDisplay(cutExcerpt(passage, [[lead, lead + end - start]]).text),
    messageIndex: index,
    butler: butler ?? owner,
    time: isoTime(row.time),
    score: Number(row.score.toPrecision(6)),
  }
}

function exactPlace(text: string, query: string): [number, number] | undefined {
  const found = new RegExp(boundedPattern(foldCase(query)), 'u').exec(foldCase(text))
  const start = found ? found.index + found[0].indexOf(foldCase(query)) : -1
  return start < 0 ? undefined : [start, start + query.length]
}
