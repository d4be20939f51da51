import { type Contestant, latencies, percentile, throughput, type Timings } from './measure.ts'
import { meilisearch } from './meilisearch.ts'
import { compareMessages } from './messages.ts'
import { buildIndexes, changeIndexes, type Product, product } from './product.ts'
import { drawQueries, type Queries, withoutRepeats } from './queries.ts'
import { seededRandom } from './random.ts'
import { figure, latencyTable, overall, table } from './report.ts'
import { insertCost, plainIlike, withTrigrams } from './sql-contestants.ts'
import type { Defer, Workload } from './workload.ts'

/** Making its word lists again would take many minutes, and literal search does not read them. */
async function indexUnlessIndexed(workload: Workload): Promise<void> {
  if (!workload.tables.every(({ hasTerms }) => hasTerms)) await changeIndexes(workload)
}

/** Runs every contestant, and returns the report as Markdown. */
export async function compareSpeed(
  workload: Workload,
  larger: Workload | undefined,
  asked: Queries,
  defer: Defer,
): Promise<{ report: string; ours: Product }> {
  const seen = new Set<string>()
  const queries = withoutRepeats(asked, seen)
  const warmUp = withoutRepeats(await drawQueries(workload, 40, 2), seen)
  const { next } = seededRandom()
  const load = Object.values(withoutRepeats(await drawQueries(workload, 500, 3), seen))
    .flat()
    .map(query => ({ query, place: next() }))
    .sort((a, b) => a.place - b.place)
    .map(({ query }) => query)

  const timings = new Map<Contestant, Timings>()
  const perSecond = new Map<Contestant, number>()
  const inserts = new Map<Contestant, number>()
  const measure = async (contestants: Contestant[], first: Queries): Promise<void> => {
    console.error(`Measuring ${contestants.map(({ name }) => name).join(', ')}`)
    await latencies(contestants, first)
    for (const [contestant, own] of await latencies(contestants, queries)) timings.set(contestant, own)
  }
  const measureSql = async (contestant: Contestant): Promise<void> => {
    await measure([contestant], { some: load.slice(-5) })
    perSecond.set(contestant, await throughput(contestant, load))
    inserts.set(contestant, await insertCost(workload))
  }

  await changeIndexes(workload, true)
  const ilike = plainIlike(workload)
  await measureSql(ilike)
  const trigrams = await withTrigrams(workload)
  await measureSql(trigrams)
  await trigrams.remove()

  console.error('Building indexes')
  const ours = await product('butler-search', workload, defer, await buildIndexes(workload))
  if (larger) await indexUnlessIndexed(larger)
  const big = larger && (await product('butler-search, larger', larger, defer))
  const peer = await meilisearch(workload, defer)
  // Its own server, since the cache would otherwise answer its literal step.
  const second = await product('smart', workload, defer)
  const [smart, ranked] = ['smart', 'ranked'].map(match => ({
    name: match,
    ask: (q: string) => second.search({ q, match }),
  }))
  const overHttp = [peer, ours, smart, big].filter(contestant => contestant !== undefined)
  await workload.pool.query('CHECKPOINT').catch(() => {})
  await measure(overHttp, warmUp)
  if (ranked) await measure([ranked], { some: load.slice(-20) })
  console.error('Measuring message search and throughput')
  await latencies([{ name: 'messages', ask: q => second.search({ q }, '/messages') }], { some: load.slice(-20) })
  const messages = await compareMessages(workload, second, queries)
  if (peer) perSecond.set(peer, await throughput(peer, load))
  const memory: number[] = []
  for (const server of big ? [ours, big] : [ours]) {
    memory.push(await server.memoryDuring(throughput(server, load).then(rate => perSecond.set(server, rate))))
  }
  inserts.set(ours, await insertCost(workload))

  const p = (contestant: Contestant | undefined, share: number): number =>
    overall(contestant && timings.get(contestant), share)
  const slowestKind = Math.max(...Object.values(timings.get(ours) ?? {}).map(values => percentile(values, 0.95)))
  const ofPeer = (what: 'bytes' | 'seconds'): string =>
    figure((ours.prepared?.[what] ?? 0) / (peer?.prepared?.[what] ?? Number.NaN), '×')
  const report = [
    table(
      ['Ratio', ''],
      [
        ["ILIKE's p95 to ours", figure(p(ilike, 0.95) / p(ours, 0.95), '×')],
        ["ILIKE's p95 to that of our slowest kind", figure(p(ilike, 0.95) / slowestKind, '×')],
        [
          "our p50 and p95 to Meilisearch's",
          [0.5, 0.95].map(share => figure(p(ours, share) / p(peer, share), '×')).join(', '),
        ],
        ['our p95 on the larger database to this one', figure(p(big, 0.95) / p(ours, 0.95), '×')],
        ["our index size and build time to Meilisearch's", `${ofPeer('bytes')}, ${ofPeer('seconds')}`],
        ['the p95 of `smart` to that of `literal`', figure(p(smart, 0.95) / p(ours, 0.95), '×')],
        ["the p95 of `ranked` to ILIKE's p50", figure(p(ranked, 0.95) / p(ilike, 0.5), '×')],
      ],
    ),
    latencyTable(timings),
    table(
      ['', 'Build', 'Size', 'Searches a second, 16 clients', 'INSERT'],
      [...perSecond.keys()].map(contestant => [
        contestant.name,
        figure(contestant.prepared?.seconds, ' s'),
        figure(contestant.prepared && contestant.prepared.bytes / 1e6, ' MB'),
        figure(perSecond.get(contestant)),
        figure(inserts.get(contestant), ' ms'),
      ]),
    ),
    table(['Message search', ''], messages),
    `Searches that were degraded, warm-up and load included: ${[ours, second, big].flatMap(own => own?.givenUp ?? []).join('; ') || 'none'}.`,
    `The server's memory under that load: ${memory.map(bytes => figure(bytes / 1e6, ' MB')).join('; on the larger database, ')}.`,
  ].join('\n\n')
  return { report, ours }
}
