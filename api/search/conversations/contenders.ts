// A common word has too many matches to score them all. The index counts them, and only those that can reach the page are read.
import { parseInstant } from '../../contract/instant.ts'
import type { Run } from '../run.ts'
import { keyOf, type Message, type Messages } from './messages.ts'
import { byScore, greatestAge, newestTime, score } from './scores.ts'

/** So many of a table's newest matches set the score to beat. */
const SAMPLE = 100

export interface Contenders {
  /** The best messages are among these. */
  found: Message[]
  /** Of all that match. */
  total: number
}

/** For the best `count` messages that have the text. Undefined if they have to be listed to be counted. */
export async function contenders(
  run: Run,
  messages: Messages,
  text: string,
  count: number,
): Promise<Contenders | undefined> {
  const tables = await run.eachTable(run.sources, 'required', async (table, _, source) => ({ table, source }))
  const isCountable = tables.every(
    ({ table, source }) => table.conversations?.count && Object.values(run.filtersFor(source)).every(own => !own),
  )
  if (!isCountable) return undefined

  const enough = Math.max(SAMPLE, count)
  const sample = await messages.withText(text, {}, enough)
  if (sample.length < enough) return { found: sample, total: sample.length }

  const [counts, found] = await Promise.all([
    run.eachTable(run.sources, 'required', async (table, call) => table.conversations?.count?.(text, call)),
    rivalsOf(run, messages, text, sample, count),
  ])
  if (!found || counts.includes(undefined) || run.hasFailures) return undefined
  return { found, total: counts.reduce((sum: number, own = 0) => sum + own, 0) }
}

/** Those that may come no later than the last of the sample's best. */
async function rivalsOf(
  run: Run,
  messages: Messages,
  text: string,
  sample: Message[],
  count: number,
): Promise<Message[] | undefined> {
  const [scored, newest, lengths] = await Promise.all([
    score(run, sample),
    newestTime(run),
    run.eachTable(run.sources, 'required', async (table, call) => (await table.conversations?.longest(call)) ?? 0),
  ])
  const last = scored.sort(byScore)[count - 1]
  if (!last) return undefined
  // With a second to spare for rounding.
  const oldest = newest - greatestAge(last, Math.max(1, ...lengths)) - 1
  const after = oldest > 0 ? parseInstant(new Date(oldest * 1000).toISOString()) : undefined
  if (last.message.isExact || !after) return messages.withText(text, { after, exactOnly: last.message.isExact })

  // An exact match comes first however old it is.
  const lists = await Promise.all([messages.withText(text, { after }), messages.withText(text, { exactOnly: true })])
  return [...new Map(lists.flat().map(message => [keyOf(message), message])).values()]
}
