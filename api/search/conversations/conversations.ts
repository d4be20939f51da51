// The two conversation routes: messages that match, and the sessions that hold them.
import type { InferOutput } from 'valibot'
import type { MessageResult, MessagesResponse, SessionsResponse } from '../../contract/answers.ts'
import { parameterObject, queryText } from '../../contract/parameters.ts'
import { CONVERSATION_LIMIT, conversationLimit, conversationRequest } from '../../contract/requests.ts'
import { yieldIfDue } from '../../core/call.ts'
import { toolsOf } from '../../core/extras.ts'
import { spell } from '../../text/corrections.ts'
import { forDisplay } from '../../text/json.ts'
import { fitRecord, parseRecord } from '../../text/record.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { asTyped, cascade } from '../cascade.ts'
import { meaningFor } from '../meaning.ts'
import { parse } from '../parse.ts'
import { isoTime, milliseconds } from '../result.ts'
import type { Run } from '../run.ts'
import type { Scope } from '../scope.ts'
import { contenders } from './contenders.ts'
import { Messages } from './messages.ts'
import { Narrowing } from './narrowing.ts'
import { byBestMatch, byScore, bySession, fusedScores, score, type Scored, sessionIdOf } from './scores.ts'
import { show } from './show.ts'

type Request = InferOutput<typeof conversationRequest>
type Answer<Result> = Omit<MessagesResponse, 'results'> & { results: Result[] }

export function searchMessages(scope: Scope, parameters: unknown): Promise<MessagesResponse> {
  return search(
    scope,
    parseRequest(parameters, CONVERSATION_LIMIT),
    scored => scored.sort(byScore),
    message => message,
    'best messages',
  )
}

export function searchSessions(scope: Scope, parameters: unknown, defaultLimit: number): Promise<SessionsResponse> {
  const inOrder = (scored: Scored[]): ReturnType<typeof bySession> =>
    scored.some(({ message }) => 'digest' in message.found) ? byBestMatch(scored) : bySession(scored)
  return search(scope, parseRequest(parameters, defaultLimit), inOrder, (firstMatch, { matchCount, session }) => ({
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

function parseRequest(parameters: unknown, defaultLimit: number): Request {
  const { has, tool } = parameters as Record<string, unknown>
  const q = has || tool ? conversationRequest.entries.q : queryText('q')
  return parse(
    parameterObject({ ...conversationRequest.entries, q, limit: conversationLimit(defaultLimit) }),
    parameters,
  )
}

async function search<Item extends Scored, Result>(
  scope: Scope,
  { q, ...options }: Request,
  inOrder: (scored: Scored[]) => Item[],
  shape: (message: MessageResult, item: Item) => Result,
  needs: 'best messages' | 'all messages' = 'all messages',
): Promise<Answer<Result>> {
  const { limit, offset, butlers, after, before, match, sessionId: session, role, has, tool } = options
  const run = scope.start({ butlers, after, before, session, where: source => Boolean(source.hasMessages) })
  const query = await scope.context.parser.parse(q)

  const { total, page, correction } = await run.complete(async () => {
    const messages = new Messages(run, role, has || tool ? new Narrowing(has, tool) : undefined)
    const meaning = meaningFor(run, match, q)
    const isPlain = needs === 'best messages' && match === 'literal' && !role && !has && !tool
    const best = isPlain ? await contenders(run, messages, q, offset + limit) : undefined
    if (best) messages.found = best.found
    else if (q === '') await messages.addAll()
    else if (match === 'literal') await messages.add([asTyped(q)])
    else if (match === 'ranked') await messages.addRanked(query)
    else if (match !== 'semantic') await cascade(run, query, messages)
    const nearest = meaning ? await messages.nearest(meaning, query) : []
    const [byText, byMeaning] = await Promise.all([score(run, messages.found), score(run, nearest)])
    const items = inOrder(fusedScores(byText, byMeaning))
    const page = await readMessages(run, items.slice(offset, offset + limit), scope.context.secrets)
    return { total: best?.total ?? items.length, page, correction: messages.correction }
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
    const byId = new Map(rows.map(row => [row.id, row]))
    for (const item of items) {
      await yieldIfDue(call)
      const { entry, part, extras } = item.message
      const row = byId.get(entry.id)
      const shown = row && show(item.message, row)
      if (!shown) continue
      const { text, ...found } = shown
      const record =
        row.record === undefined
          ? { role: item.message.role ?? '', content: forDisplay(text) }
          : parseRecord(row.record, secrets)
      const { value, ...truncated } = fitRecord(record, page.length)
      const tools = extras ? toolsOf(extras) : []
      results.set(item, {
        sessionId: sessionIdOf(item.message),
        message: value as MessageResult['message'],
        ...truncated,
        ...(extras?.attachments.length && { attachments: extras.attachments }),
        ...(tools.length > 0 && { tools }),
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
