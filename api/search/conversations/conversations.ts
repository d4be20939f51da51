// The two conversation routes: messages that match, and the sessions that hold them.
import type { InferOutput } from 'valibot'
import type { MessageResult, MessagesResponse, SessionsResponse } from '../../contract/answers.ts'
import { parameterObject, queryText } from '../../contract/parameters.ts'
import { CONVERSATION_LIMIT, conversationLimit, conversationRequest } from '../../contract/requests.ts'
import { toolsOf } from '../../core/extras.ts'
import { filterer } from '../../core/narrowing.ts'
import { figuresOf, type SessionFigures } from '../../core/session.ts'
import { yieldIfDue } from '../../core/slices.ts'
import { spell } from '../../text/corrections.ts'
import { forDisplay } from '../../text/json.ts'
import { fitRecord, parseRecord } from '../../text/record.ts'
import { asTyped, cascade } from '../cascade.ts'
import { meaningFor } from '../meaning.ts'
import { parse } from '../parse.ts'
import { isoTime, milliseconds } from '../result.ts'
import type { Run } from '../run.ts'
import type { Scope } from '../scope.ts'
import { Messages, roleOf } from './messages.ts'
import { rankMessages, rankSessions, type Scored, sessionIdOf } from './scores.ts'
import { show } from './show.ts'

type Request = InferOutput<typeof conversationRequest>
type Answer<Result> = Omit<MessagesResponse, 'results'> & { results: Result[] }

/** A message on the page, and the conversation that it is in. */
interface Read {
  result: MessageResult
  session: SessionFigures
}

export function searchMessages(scope: Scope, parameters: unknown): Promise<MessagesResponse> {
  return search(scope, parseRequest(parameters, CONVERSATION_LIMIT), rankMessages, ({ result }) => result)
}

export function searchSessions(scope: Scope, parameters: unknown, defaultLimit: number): Promise<SessionsResponse> {
  return search(
    scope,
    parseRequest(parameters, defaultLimit),
    rankSessions,
    ({ result, session }, { matchCount = 0 }) => ({
      sessionId: result.sessionId,
      matchCount,
      firstMatch: result,
      metadata: {
        createdAt: milliseconds(session.createdAt),
        lastActivity: milliseconds(session.lastActivity),
        messageCount: session.messageCount,
      },
    }),
  )
}

function parseRequest(parameters: unknown, defaultLimit: number): Request {
  const { has, tool } = parameters as Record<string, unknown>
  const q = has || tool ? conversationRequest.entries.q : queryText('q')
  return parse(
    parameterObject({ ...conversationRequest.entries, q, limit: conversationLimit(defaultLimit) }),
    parameters,
  )
}

async function search<Result>(
  scope: Scope,
  { q, ...options }: Request,
  rank: typeof rankMessages,
  shape: (read: Read, item: Scored) => Result,
): Promise<Answer<Result>> {
  const { limit, offset, butlers, after, before, match, sessionId: session, role, has, tool } = options
  const withExtras = Boolean(has || tool)
  // A name is not found by ILIKE, so with `has` or `tool` every row is read.
  const fallback = { text: withExtras ? '' : q, count: Infinity, isEnough: match === 'literal', withExtras }
  const run = scope.start({ butlers, after, before, session, fallback, where: source => Boolean(source.hasMessages) })
  const query = await scope.context.parser.parse(q)

  const { total, page, correction } = await run.complete(async () => {
    const messages = new Messages(run, { role, has, tool: tool || undefined })
    const meaning = meaningFor(run, match, q)
    if (q === '') await messages.addAll()
    else if (match === 'literal') await messages.add([asTyped(q)])
    else if (match === 'ranked') await messages.addRanked(query)
    else if (match !== 'semantic') await cascade(run, query, messages)
    // Hardly a message has every word of a whole question.
    if (meaning?.need === 'optional' && messages.groups.length === 0) await messages.addRanked(query)
    const nearest = meaning ? await messages.nearest(meaning, query) : []
    const { first, total } = await rank(run, messages.groups, nearest, offset + limit)
    return { total, page: await readMessages(run, first.slice(offset), withExtras), correction: messages.correction }
  })

  const contexts = page.map(({ result }) => result.context).join(' ')
  return {
    results: page.map(({ item, ...read }) => shape(read, item)),
    total,
    hasMore: offset + limit < total,
    query: q,
    options,
    ...run.completeness(),
    ...(correction && { corrected: spell(query, correction, contexts) }),
  }
}

/** The page's messages as the caller sees them now, without any that have gone or no longer match. */
async function readMessages(run: Run, page: Scored[], withExtras: boolean): Promise<(Read & { item: Scored })[]> {
  const reads = new Map<Scored, Read>()
  const sources = [...new Set(page.map(({ group }) => group.part.source))]
  await run.eachIndex(sources, 'required', async (view, call, source) => {
    const { table } = view
    const items = page.filter(({ group }) => group.part.view === view)
    const ofRows = table.conversations?.row === 'message' ? table.conversations : undefined
    const sessionIds = [...new Set(items.map(sessionIdOf))]
    const [rows, lists, summaries] = await Promise.all([
      table.read(
        items.map(({ doc }) => view.idOf(doc)),
        { withRecord: true, withExtras },
        call,
      ),
      ofRows?.messagesOf(sessionIds, call),
      ofRows?.summariesOf(sessionIds, call),
    ])
    const byId = new Map(rows.filter(filterer(run.filtersFor(source))).map(row => [row.id, row]))

    for (const item of items) {
      await yieldIfDue(call)
      const { group, doc, sessions } = item
      const row = byId.get(view.idOf(doc))
      const shown = row && show(item, row)
      if (!shown) {
        run.noteLost(view, doc)
        continue
      }
      const { text, ...found } = shown
      const record =
        row.record === undefined
          ? { role: roleOf(group.part, doc) ?? '', content: forDisplay(text) }
          : parseRecord(row.record, run.context.secrets)
      const { value, ...truncated } = fitRecord(record, page.length)
      const tools = row.extras ? toolsOf(row.extras) : []
      const sessionId = sessionIdOf(item)
      const list = lists?.get(sessionId)
      const result = {
        sessionId,
        message: value as MessageResult['message'],
        ...truncated,
        ...(row.extras?.attachments.length && { attachments: row.extras.attachments }),
        ...(tools.length > 0 && { tools }),
        ...found,
        messageIndex: list
          ? Math.max(
              list.findIndex(({ id }) => id === row.id),
              0,
            )
          : Number(group.part.field === 'body'),
        butler: row.owner ?? source.butler,
        time: isoTime(row.time),
        score: Number(item.score.toPrecision(6)),
      }
      const session = ofRows
        ? figuresOf(summaries?.get(sessionId), list ?? [])
        : { createdAt: row.time, lastActivity: sessions.lastOf(doc), messageCount: sessions.lengthOf(doc) }
      reads.set(item, { result, session })
    }
  })
  if (reads.size < page.length) run.noteChange()
  return page.flatMap(item => {
    const read = reads.get(item)
    return read ? [{ item, ...read }] : []
  })
}
