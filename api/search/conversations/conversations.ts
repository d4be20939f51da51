import type { ConversationResponse, MessageResult, MessagesResponse, SessionsResponse } from '../../contract.ts'
import type { MessageQuery, MessageRow, MessageText } from '../../postgres/conversations/query.ts'
import { forDisplay } from '../../postgres/json-sql.ts'
import { boundedPattern } from '../../postgres/matching/literal-sql.ts'
import type { Match } from '../../sources/source.ts'
import { foldCase } from '../../text/literal.ts'
import { cutExcerpt, PASSAGE_MARGIN, passageAround } from '../../text/excerpt.ts'
import { fitRecord } from '../../text/record.ts'
import { parse } from '../parameters.ts'
import { firstMatch, isoTime, milliseconds } from '../result.ts'
import type { Scope } from '../scope.ts'
import { queryWords } from '../smart/query-words.ts'
import { spell } from '../smart/readings.ts'
import { askTables, findMatches, hasMessages } from './find.ts'
import { conversationSchema } from './request.ts'

/** Work on a text of so many characters is long enough to hold other requests up. */
const LONG_TEXT = 50_000

export function searchMessages(scope: Scope, parameters: unknown): Promise<MessagesResponse> {
  return search(scope, parameters, 'message', result => result)
}

export function searchSessions(scope: Scope, parameters: unknown): Promise<SessionsResponse> {
  return search(scope, parameters, 'session', (first, row) => ({
    sessionId: row.session_id,
    matchCount: row.matches,
    firstMatch: first,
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
  const found: { row: MessageRow; message: MessageResult }[] = []
  for (const { source, row } of page) {
    const text = texts.get(source)?.find(({ id, part }) => id === row.id && part === row.part)
    if (!text) continue
    if (text.text.length > LONG_TEXT) await run.pause()
    const by = 'ranked' in wanted ? undefined : wanted[row.reading]?.match
    found.push({ row, message: toMessage(row, text, by ?? { by: 'ranked', text: q }, source.butler, page.length) })
  }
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
  count: number,
): MessageResult {
  const exactAt = row.exact && match.by === 'literal' ? exactPlace(text, match.text) : undefined
  const [start, end] = exactAt ?? firstMatch(text, { match, words }) ?? [0, 0]
  const passage = passageAround(text, start, end - start)
  const lead = Math.min(start, PASSAGE_MARGIN)
  const { value, ...truncated } = fitRecord(record?.() ?? { role: role ?? '', content: text }, count)
  return {
    sessionId: row.session_id,
    message: value as MessageResult['message'],
    ...truncated,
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
