// The two conversation routes: messages that match, and the sessions that hold them.
import type { MessageResult, MessagesResponse, SessionsResponse } from '../../contract/answers.ts'
import { conversationRequest } from '../../contract/requests.ts'
import { yieldIfDue } from '../../core/call.ts'
import type { Row } from '../../core/row.ts'
import { spell } from '../../text/corrections.ts'
import { cutExcerpt, PASSAGE_MARGIN, passageAround } from '../../text/excerpt.ts'
import { forDisplay } from '../../text/json.ts'
import { exactly, firstHighlight } from '../../text/match.ts'
import { fitRecord, parseRecord } from '../../text/record.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { placesOf } from '../../text/words.ts'
import { asTyped, cascade } from '../cascade.ts'
import { parse } from '../parse.ts'
import { isoTime, milliseconds } from '../result.ts'
import type { Run } from '../run.ts'
import type { Scope } from '../scope.ts'
import { Messages, PARTS } from './messages.ts'
import { byScore, bySession, score, type Scored, sessionIdOf } from './scores.ts'

type Answer<Result> = Omit<MessagesResponse, 'results'> & { results: Result[] }

export function searchMessages(scope: Scope, parameters: unknown): Promise<MessagesResponse> {
  return search(
    scope,
    parameters,
    scored => scored.sort(byScore),
    message => message,
  )
}

export function searchSessions(scope: Scope, parameters: unknown): Promise<SessionsResponse> {
  return search(scope, parameters, bySession, (firstMatch, { matchCount, session }) => ({
    sessionId: firstMatch.sessionId,
    matchCount,
    firstMatch,
    metadata: {
      createdAt: milliseconds(session.createdAt),
      lastActivity: milliseconds(session.lastActivity),
      messageCount: session.messageCount,
    },
  }))
}

async function search<Item extends Scored, Result>(
  scope: Scope,
  parameters: unknown,
  inOrder: (scored: Scored[]) => Item[],
  shape: (message: MessageResult, item: Item) => Result,
): Promise<Answer<Result>> {
  const { q, ...options } = parse(conversationRequest, parameters)
  const { limit, offset, butlers, after, before, match, sessionId: session, role } = options
  const run = scope.start({ butlers, after, before, session, where: source => Boolean(source.hasMessages) })
  const query = await scope.context.parser.parse(q)

  const { total, page, correction } = await run.complete(async () => {
    const messages = new Messages(run, role)
    if (match === 'literal') await messages.add([asTyped(q)])
    else if (match === 'ranked') await messages.addRanked(query)
    else await cascade(run, query, messages)
    const items = inOrder(await score(run, messages.found))
    const page = await readMessages(run, items.slice(offset, offset + limit), scope.context.secrets)
    return { total: items.length, page, correction: messages.correction }
  })

  const contexts = page.map(({ result }) => result.context).join(' ')
  return {
    results: page.map(({ result, item }) => shape(result, item)),
    total,
    hasMore: offset + limit < total,
    query: q,
    options,
    ...run.wholeness(),
    ...(correction && { corrected: spell(query, correction, contexts) }),
  }
}

/** The page's messages as the caller sees them now, without any that have gone or no longer match. */
async function readMessages<Item extends Scored>(
  run: Run,
  page: Item[],
  secrets: SecretNames,
): Promise<{ item: Item; result: MessageResult }[]> {
  const results = new Map<Item, MessageResult | undefined>()
  const sources = [...new Set(page.map(({ message }) => message.source))]
  await run.eachTable(sources, 'required', async (table, call) => {
    const items = page.filter(({ message }) => message.table === table)
    const entries = items.map(({ message }) => message.entry)
    const [rows, places] = await Promise.all([
      table.read(
        entries.map(({ id }) => id),
        { withRecord: true },
        call,
      ),
      table.conversations?.row === 'message' ? table.conversations.places(entries, call) : undefined,
    ])
    for (const item of items) {
      await yieldIfDue(call)
      const { entry, part } = item.message
      const row = rows.find(({ id }) => id === entry.id)
      const shown = row && show(item, row)
      if (!shown) continue
      const { text, ...found } = shown
      const record =
        row.record === undefined ? { role: item.message.role ?? '', content: text } : parseRecord(row.record, secrets)
      const { value, ...truncated } = fitRecord(record, page.length)
      results.set(item, {
        sessionId: sessionIdOf(item.message),
        message: value as MessageResult['message'],
        ...truncated,
        ...found,
        messageIndex: places?.get(entry.id) ?? part,
        butler: row.owner ?? item.message.source.butler,
        time: isoTime(row.time),
        score: Number(item.score.toPrecision(6)),
      })
    }
  })
  if (results.size < page.length) run.noteChange()
  return page.flatMap(item => {
    const result = results.get(item)
    return result ? [{ item, result }] : []
  })
}

/** A message's text, and its first match: an exact one if it has one. */
function show({ message }: Scored, row: Row): { text: string; matchedText: string; context: string } | undefined {
  const { found, part, table, isExact } = message
  const text = part === 0 ? row.title : (row.fields[0]?.text ?? '')
  const lowered = row.document[PARTS[part] ?? 'title']
  const match = 'match' in found ? found.match : found.stems.wordsIn(lowered, table)
  const exact = isExact ? exactly(match) : undefined
  const [at] = exact ? placesOf(lowered, exact) : []
  const [start, end] = exact && at !== undefined ? [at, at + exact.text.length] : (firstHighlight(text, match) ?? [])
  if (start === undefined || end === undefined) return undefined

  const lead = Math.min(start, PASSAGE_MARGIN)
  const excerpt = cutExcerpt(passageAround(text, start, end - start), [[lead, lead + end - start]])
  return { text, matchedText: text.slice(start, end), context: forDisplay(excerpt.text) }
}
