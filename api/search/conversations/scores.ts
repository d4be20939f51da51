// The score and the order of matching messages, and of the sessions that hold them.
import type { Call } from '../../core/call.ts'
import { compareCodePoints, compareTimes, insertInOrder } from '../../core/order.ts'
import { figuresOf } from '../../core/session.ts'
import { isSliceOver, sortedInSlices, yieldIfDue } from '../../core/slices.ts'
import type { IndexView } from '../../index/view.ts'
import { fuse } from '../fusion.ts'
import type { Run } from '../run.ts'
import { type Group, roleOf } from './messages.ts'
import { newestTimeOf, type Sessions, sessionsOf } from './sessions.ts'

export interface Scored {
  group: Group
  doc: number
  time: number | null
  score: number
  sessions: Sessions
  /** How many messages of its session match, in a search for sessions. */
  matchCount?: number
}

/** The first so many in order, and how many there are. */
export interface Ranking {
  first: Scored[]
  total: number
}

const WEIGHTS = { exact: 1, partial: 0.7, recency: 0.3, activity: 0.2, role: 0.1 }
/** Recency is a half at this age, and activity in a conversation of so many messages. */
const HALF_RECENCY_SECONDS = 30 * 86_400
const HALF_ACTIVITY = 10

export async function rankMessages(run: Run, byText: Group[], byMeaning: Group[], count: number): Promise<Ranking> {
  if (byMeaning.length > 0) {
    const all = await fused(run, byText, byMeaning)
    return { first: all.slice(0, count), total: all.length }
  }
  const lists = await eachTable(run, byText, async each => {
    const ranking: Ranking = { first: [], total: 0 }
    await each(scored => {
      ranking.total++
      insertInOrder(ranking.first, scored, byScore, count)
    })
    return ranking
  })
  return merged(lists, byScore, count)
}

/** Each session's earliest match: those with the most matches first, and then the latest. */
export async function rankSessions(run: Run, byText: Group[], byMeaning: Group[], count: number): Promise<Ranking> {
  if (byMeaning.length > 0) return byBestMatch(await fused(run, byText, byMeaning), count)
  const lastActivities = new Map<Scored, number | null>()
  const lastOf = (own: Scored): number | null => lastActivities.get(own) ?? own.sessions.lastOf(sessionOf(own))
  const byMatches = (a: Scored, b: Scored): number =>
    (b.matchCount ?? 0) - (a.matchCount ?? 0) || compareTimes(lastOf(a), lastOf(b)) || byId(a, b)

  const lists = await eachTable(run, byText, async (each, view, sessions, call) => {
    const counts = new Uint32Array(sessions.size)
    await each(scored => (counts[sessionOf(scored)] = (counts[sessionOf(scored)] as number) + 1))
    // Only sessions with at least as many matches as the last one on the page can be on it.
    const matchCounts = counts.filter(Boolean).sort()
    const least = matchCounts.at(-count) ?? 0
    const earliest = new Map<number, Scored>()
    await each(scored => {
      const [session, known] = [sessionOf(scored), earliest.get(sessionOf(scored))]
      scored.matchCount = counts[session] as number
      if (scored.matchCount >= least && (!known || byEarliest(scored, known) < 0)) earliest.set(session, scored)
    })

    const { conversations } = view.table
    const contenders = [...earliest.values()]
    if (conversations?.row === 'message' && conversations.hasFigures) {
      const summaries = await conversations.summariesOf(contenders.map(sessionIdOf), call)
      for (const own of contenders) lastActivities.set(own, figuresOf(summaries.get(sessionIdOf(own)), []).lastActivity)
    }
    const first: Scored[] = []
    for (const own of contenders) {
      insertInOrder(first, own, byMatches, count)
      if (isSliceOver()) await yieldIfDue(call)
    }
    return { first, total: matchCounts.length }
  })
  return merged(lists, byMatches, count)
}

export function sessionIdOf(scored: Scored): string {
  return scored.sessions.idOf(sessionOf(scored))
}

/** Gives `work` a way to visit each matching message of one table. It leaves out those of a source that fails. */
async function eachTable<Value>(
  run: Run,
  groups: Group[],
  work: (
    each: (visit: (scored: Scored) => void) => Promise<void>,
    view: IndexView,
    sessions: Sessions,
    call: Call,
  ) => Promise<Value>,
): Promise<Value[]> {
  // Recency goes by the data and not by the clock, so the order stands still between pages.
  const newest = Math.max(0, ...(await run.eachIndex(run.sources, 'required', async view => newestTimeOf(view))))
  const answers = await run.eachIndex(run.sources, 'required', async (view, call) => {
    const own = groups.filter(({ part }) => part.view === view)
    if (own.length === 0) return []
    const sessions = await sessionsOf(view, call)
    const each = async (visit: (scored: Scored) => void): Promise<void> => {
      for (const group of own) {
        const { docs } = group
        for (let doc = docs.next(0), seen = 0; doc >= 0; doc = docs.next(doc + 1)) {
          const time = view.timeOf(doc)
          const score = scoreOf(group, doc, Math.max(newest - (time ?? -Infinity), 0), sessions)
          visit({ group, doc, time, score, sessions, matchCount: undefined })
          if (++seen % 256 === 0 && isSliceOver()) await yieldIfDue(call)
        }
      }
    }
    return [await work(each, view, sessions, call)]
  })
  return answers.flat()
}

/** One list of the messages found by their text and by their meaning. Exact matches still come first. */
async function fused(run: Run, byText: Group[], byMeaning: Group[]): Promise<Scored[]> {
  const listOf = async (groups: Group[]): Promise<Scored[]> => {
    const all: Scored[] = []
    await eachTable(run, groups, each => each(scored => all.push(scored)))
    return sortedInSlices(all, byScore)
  }
  const lists = [await listOf(byText), await listOf(byMeaning)]
  if (byText.length === 0) return lists.flat()
  const parts = [...new Set([...byText, ...byMeaning].map(({ part }) => part))]
  const all = fuse(lists, ({ group, doc }) => `${parts.indexOf(group.part)} ${doc}`)
  return sortedInSlices(
    all.map(({ item, score }) => ({ ...item, score })),
    byScore,
  )
}

/** For a search by meaning, where a long session has many far messages: each session's best match, best first. */
function byBestMatch(inOrder: Scored[], count: number): Ranking {
  const tables = new Map<IndexView, Map<number, Scored>>()
  const firsts: Scored[] = []
  for (const own of inOrder) {
    const sessions = tables.get(own.group.part.view) ?? new Map<number, Scored>()
    tables.set(own.group.part.view, sessions)
    const best = sessions.get(sessionOf(own)) ?? own
    best.matchCount = (best.matchCount ?? 0) + 1
    sessions.set(sessionOf(own), best)
    if (best === own) firsts.push(own)
  }
  return { first: firsts.slice(0, count), total: firsts.length }
}

function merged(lists: Ranking[], compare: (a: Scored, b: Scored) => number, count: number): Ranking {
  const first = lists.flatMap(list => list.first).sort(compare)
  return { first: first.slice(0, count), total: lists.reduce((sum, { total }) => sum + total, 0) }
}

function byScore(a: Scored, b: Scored): number {
  return (
    Number(b.group.isExact) - Number(a.group.isExact) || b.score - a.score || compareTimes(a.time, b.time) || byId(a, b)
  )
}

function byEarliest(a: Scored, b: Scored): number {
  return (a.time ?? Infinity) - (b.time ?? Infinity) || byId(a, b)
}

/** The user's message of a row comes before the assistant's. */
function byId(a: Scored, b: Scored): number {
  const sortIdOf = ({ group: { part }, doc }: Scored): string => part.view.table.sortIdOf(part.view.idOf(doc))
  const placeOf = ({ group }: Scored): number => Number(group.part.field !== 'title')
  return compareCodePoints(sortIdOf(a), sortIdOf(b)) || placeOf(a) - placeOf(b)
}

function sessionOf({ sessions, doc }: Scored): number {
  return sessions.numberOf(doc)
}

function scoreOf({ found, isExact, part }: Group, doc: number, age: number, sessions: Sessions): number {
  // With one score for all, the newest come first.
  if ('isListed' in found) return 0
  if ('relevanceOf' in found) return found.relevanceOf(doc)
  const length = sessions.lengthOf(sessions.numberOf(doc))
  const role = roleOf(part, doc)
  const match = isExact ? WEIGHTS.exact : WEIGHTS.partial
  const recency = WEIGHTS.recency / (1 + age / HALF_RECENCY_SECONDS)
  const activity = (WEIGHTS.activity * length) / (length + HALF_ACTIVITY)
  const spoken = role === 'user' || role === 'assistant' ? WEIGHTS.role : 0
  return found.share * (match + recency + activity + spoken)
}
