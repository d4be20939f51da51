// The score and the order of matching messages, and of the sessions that hold them.
import { compareCodePoints, compareTimes } from '../../core/order.ts'
import type { Session, Table } from '../../core/source.ts'
import { fuse } from '../fusion.ts'
import type { Run } from '../run.ts'
import { keyOf, type Message } from './messages.ts'

export interface Scored {
  message: Message
  session: Session
  score: number
}

const WEIGHTS = { exact: 1, partial: 0.7, recency: 0.3, activity: 0.2, role: 0.1 }
/** Recency is a half at this age, and activity in a conversation of so many messages. */
const HALF_RECENCY_SECONDS = 30 * 86_400
const HALF_ACTIVITY = 10

/** Leaves out the messages of a source that fails. */
export async function score(run: Run, messages: Message[]): Promise<Scored[]> {
  if (messages.length === 0) return []
  const [newest, tables] = await Promise.all([
    newestTime(run),
    run.eachTable(run.sources, 'required', async (table, call) => {
      const own = messages.filter(message => message.table === table)
      const ids = table.conversations?.row === 'message' ? [...new Set(own.map(sessionIdOf))] : []
      return { table, own, sessions: ids.length > 0 ? await table.conversations?.sessions(ids, call) : undefined }
    }),
  ])
  return tables.flatMap(({ table, own, sessions }) =>
    own.map(message => {
      const session = sessions?.get(sessionIdOf(message)) ?? sessionOfOneRow(table, message)
      return { message, session, score: scoreOf(message, session, newest) }
    }),
  )
}

/** Recency goes by the data and not by the clock, so the order stands still between pages. */
export async function newestTime(run: Run): Promise<number> {
  const times = await run.eachTable(run.sources, 'required', async (table, call) => table.conversations?.newest(call))
  return Math.max(0, ...times.map(time => time ?? 0))
}

/** The age in seconds beyond which no literal match of its kind scores as high, in sessions of up to `longest` messages. */
export function greatestAge({ message, score: least }: Scored, longest: number): number {
  const match = message.isExact ? WEIGHTS.exact : WEIGHTS.partial
  const recency = least - match - activityOf(longest) - WEIGHTS.role
  return recency > 0 ? HALF_RECENCY_SECONDS * (WEIGHTS.recency / recency - 1) : Infinity
}

export function sessionIdOf({ entry }: Message): string {
  return entry.message?.session ?? entry.id
}

export function byScore(a: Scored, b: Scored): number {
  return (
    Number(b.message.isExact) - Number(a.message.isExact) ||
    b.score - a.score ||
    compareTimes(a.message.entry.time, b.message.entry.time) ||
    byId(a, b)
  )
}

/** One list of the messages found by their text and by their meaning. `byScore` still puts exact matches first. */
export function fusedScores(byText: Scored[], byMeaning: Scored[]): Scored[] {
  if (byText.length === 0 || byMeaning.length === 0) return byText.concat(byMeaning)
  const lists = [byText.sort(byScore), byMeaning.sort(byScore)]
  return fuse(lists, ({ message }) => keyOf(message)).map(({ item, score }) => ({ ...item, score }))
}

/** For a search by meaning, where a long session has many far messages: each session's best match, best first. */
export function byBestMatch(scored: Scored[]): (Scored & { matchCount: number })[] {
  const sessions = new Map<string, Scored & { matchCount: number }>()
  for (const own of scored.sort(byScore)) {
    const { source, table } = own.message
    const key = [source.category, source.butler, table.name, sessionIdOf(own.message)].join('\0')
    const best = sessions.get(key) ?? { matchCount: 0, ...own }
    best.matchCount++
    sessions.set(key, best)
  }
  return [...sessions.values()]
}

/** Each session's earliest match and how many it has: those with the most first, and then the latest. */
export function bySession(scored: Scored[]): (Scored & { matchCount: number })[] {
  const tables = new Map<Table, Map<string, Scored & { matchCount: number }>>()
  const timeOf = ({ message }: Scored): number => message.entry.time ?? Infinity
  for (const own of scored) {
    const sessions = tables.get(own.message.table) ?? new Map()
    tables.set(own.message.table, sessions)
    const known = sessions.get(sessionIdOf(own.message))
    const isEarliest = !known || (timeOf(own) - timeOf(known) || byId(own, known)) < 0
    const matchCount = (known?.matchCount ?? 0) + 1
    sessions.set(sessionIdOf(own.message), isEarliest ? { matchCount, ...own } : Object.assign(known, { matchCount }))
  }
  return [...tables.values()]
    .flatMap(sessions => [...sessions.values()])
    .sort(
      (a, b) =>
        b.matchCount - a.matchCount || compareTimes(a.session.lastActivity, b.session.lastActivity) || byId(a, b),
    )
}

function byId({ message: a }: Scored, { message: b }: Scored): number {
  return compareCodePoints(a.entry.sortId, b.entry.sortId) || a.part - b.part
}

function sessionOfOneRow(table: Table, { entry: { time, message } }: Message): Session {
  const length = table.conversations?.row === 'exchange' && message?.replied ? 2 : 1
  return { length, messageCount: length, createdAt: time, lastActivity: message?.ended ?? time }
}

function scoreOf({ found, isExact, role, entry }: Message, { length }: Session, newest: number): number {
  // With one score for all, the newest come first.
  if ('isListed' in found) return 0
  if ('relevance' in found) return found.relevance
  const age = Math.max(newest - (entry.time ?? -Infinity), 0)
  const match = isExact ? WEIGHTS.exact : WEIGHTS.partial
  const recency = WEIGHTS.recency / (1 + age / HALF_RECENCY_SECONDS)
  const spoken = role === 'user' || role === 'assistant' ? WEIGHTS.role : 0
  return found.share * (match + recency + activityOf(length) + spoken)
}

function activityOf(length: number): number {
  return (WEIGHTS.activity * length) / (length + HALF_ACTIVITY)
}
