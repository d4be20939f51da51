// One conversation's messages in order, a page at a time.
import { type SessionMessage, sessionRequest, type SessionResponse } from '../../contract/reading.ts'
import type { Call } from '../../core/call.ts'
import { Refusal, ValidationError } from '../../core/errors.ts'
import { filterer } from '../../core/narrowing.ts'
import type { Row } from '../../core/row.ts'
import type { Source, Table } from '../../core/source.ts'
import { cutTitle } from '../../text/excerpt.ts'
import { PAGE_ROOM, stretchFrom } from '../../text/paging.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { parse } from '../parse.ts'
import { isoTime } from '../result.ts'
import type { Run } from '../run.ts'
import type { Scope } from '../scope.ts'
import { unavailable } from './find-row.ts'
import { messagesOf, type ReadMessage } from './transcript.ts'

interface Found {
  source: Source
  table: Table
  butler: string
  /** Of its rows, in order. */
  ids: string[]
}

/** A row may hold megabytes of images, so few are read beyond those that fill the page. */
const ROWS_PER_READ = 10
const NAME_LENGTH = 200

export async function readSession(scope: Scope, parameters: unknown): Promise<SessionResponse> {
  const { sessionId, butler, source: name, offset, limit, start } = parse(sessionRequest, parameters)
  const isOfButler = (source: Source): boolean =>
    !butler || (source.shared ? scope.allowsButler(butler) : source.butler.toLowerCase() === butler.toLowerCase())
  const run = scope.start({ where: source => Boolean(source.hasMessages) && isOfButler(source) })

  const page = await run.complete(async () => {
    const found = theOnly(await find(run, sessionId, butler, name))
    const reader = found && new SessionReader(run, found, scope.context.secrets)
    const read =
      reader && (await run.attempt(found.source, 'required', call => reader.read(offset, limit, start, call)))
    return read && { butler: found.butler, ...read }
  })
  if (!page) throw unavailable(run) ?? new Refusal('NOT_FOUND', 'There is no such session')
  const { messages, total } = page
  if (messages.length > 0 && start > (messages[0]?.content.length ?? 0))
    throw new ValidationError(`start must be at most ${messages[0]?.content.length}, the length of message ${offset}`)

  const { shown, next } = fit(messages, offset, start)
  const hasMore = next.offset < total
  return {
    sessionId,
    butler: page.butler,
    total,
    messages: shown,
    hasMore,
    ...(hasMore && { next }),
    ...run.completeness(),
  }
}

async function find(run: Run, session: string, butler?: string, name?: string): Promise<Found[]> {
  const found = await run.eachTable(run.sources, 'required', async (table, call, source) => {
    const { conversations } = table
    if (!conversations || (name && name !== table.name)) return []
    const messages = conversations.row === 'message' && (await conversations.messagesOf([session], call))
    const ids = messages ? (messages.get(session) ?? []).map(({ id }) => id) : [session]
    if (ids.length === 0) return []
    const owners = source.shared && butler ? [butler] : run.filtersFor(source).owners
    // All the rows of a session have one owner.
    const rows = await table.read(ids.slice(0, 1), { mayBeMalformed: true }, call)
    return rows
      .filter(filterer({ session, owners }))
      .map(row => ({ source, table, ids, butler: row.owner ?? source.butler }))
  })
  return found.flat()
}

function theOnly(found: Found[]): Found | undefined {
  if (found.length < 2) return found[0]
  const butlers = [...new Set(found.map(({ butler }) => butler))]
  const [parameter, values] =
    butlers.length > 1 ? ['butler', butlers] : ['source', found.map(({ table }) => table.name)]
  throw new ValidationError(`${parameter} is required, since several have this session: ${values.join(', ')}`)
}

class SessionReader {
  constructor(
    private readonly run: Run,
    private readonly found: Found,
    private readonly secrets: SecretNames,
  ) {}

  /** At least the messages that fit a page. */
  async read(
    offset: number,
    limit: number,
    start: number,
    call: Call,
  ): Promise<{ messages: ReadMessage[]; total: number }> {
    const { table, ids } = this.found
    if (table.conversations?.row === 'exchange') {
      const both = await this.#messages(ids, call)
      return { messages: both.slice(offset, offset + limit), total: both.length }
    }
    const wanted = ids.slice(offset, offset + limit)
    const messages: ReadMessage[] = []
    const size = (): number => messages.reduce((sum, { content }) => sum + content.length, -start)
    for (let at = 0; at < wanted.length && size() < PAGE_ROOM; at += ROWS_PER_READ)
      messages.push(...(await this.#messages(wanted.slice(at, at + ROWS_PER_READ), call)))
    return { messages, total: ids.length }
  }

  async #messages(ids: string[], call: Call): Promise<ReadMessage[]> {
    const { table } = this.found
    const byId = new Map((await table.read(ids, { withRecord: true }, call)).map(row => [row.id, row]))
    const rows = ids.flatMap(id => byId.get(id) ?? [])
    if (rows.length < ids.length) this.run.noteChange()
    const calls = await this.#callsOf(rows.filter(({ record }) => record === undefined))
    return rows.flatMap(row => messagesOf(row, table, this.secrets, calls?.get(row.id)))
  }

  /** A role that may not read the column of calls still gets the text. */
  async #callsOf(rows: Row[]): Promise<Map<string, string[]> | undefined> {
    const { source, table } = this.found
    const ids = rows.map(({ id }) => id)
    if (ids.length === 0) return undefined
    return this.run.attempt(source, 'optional', async call => {
      const found = await table.read(ids, { withExtras: true }, call)
      return new Map(found.map(({ id, extras }) => [id, extras?.calls ?? []]))
    })
  }
}

/** A message is cut only if it is longer than a whole page. */
function fit(
  messages: ReadMessage[],
  offset: number,
  start: number,
): { shown: SessionMessage[]; next: NonNullable<SessionResponse['next']> } {
  const shown: SessionMessage[] = []
  let room = PAGE_ROOM
  for (const [at, { role, time, tool, content: whole }] of messages.entries()) {
    const from = at === 0 ? start : 0
    const content = stretchFrom(whole, from, PAGE_ROOM)
    const message = {
      messageIndex: offset + at,
      role: cutTitle(role, [], NAME_LENGTH).text,
      time: isoTime(time),
      ...(tool && { tool: cutTitle(tool, [], NAME_LENGTH).text }),
      content,
      ...(content.length < whole.length && { start: from, length: whole.length }),
    }
    room -= JSON.stringify(message).length
    const end = from + content.length
    if (at > 0 && (room < 0 || end < whole.length)) break
    shown.push(message)
    if (end < whole.length) return { shown, next: { offset, start: end } }
  }
  return { shown, next: { offset: offset + shown.length, ...(start > 0 && { start: 0 }) } }
}
