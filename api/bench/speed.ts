import { setTimeout as sleep } from 'node:timers/promises'
import { statusOf } from '../index/status.ts'
import { COMMITS_PER_SECOND, underCommits } from './commits.ts'
import { plainIlike } from './ilike.ts'
import { type Contestant, latencies, throughput, timed, type Timings } from './measure.ts'
import { asking, buildIndexes, type Product, product } from './product.ts'
import type { Queries, QuerySets } from './queries.ts'
import { figure, latencyTable, overall, table } from './report.ts'
import { type Defer, scratchFolder, type Workload } from './workload.ts'

/** ILIKE is slow and steady, so it is given only so many queries of each kind. */
const ILIKE_QUERIES = 2

export interface Race {
  workload: Workload
  ours: Product
  peer: Contestant | undefined
  sets: QuerySets
}

/** On a database that stands still. Gives Markdown. */
export async function atRest({ workload, ours, peer, sets }: Race): Promise<string> {
  const [literal, smart, ranked] = ['literal', 'smart', 'ranked'].map(match => asking(match, ours, { match })) as [
    Contestant,
    Contestant,
    Contestant,
  ]
  const ilike = plainIlike(workload)
  const few = Object.entries(sets.measured).map(([kind, list]) => [kind, list.slice(0, ILIKE_QUERIES)])
  const timings = new Map([
    ...(await measure([peer, literal, smart], sets.warmUp, sets.measured)),
    ...(await measure([ranked], { some: sets.load.slice(-20) }, sets.measured)),
    ...(await latencies([ilike], Object.fromEntries(few))),
  ])
  const ratio = ratios(timings)

  const rates = new Map<Contestant | undefined, number>()
  for (const own of [peer, literal, smart]) rates.set(own, own ? await throughput(own, sets.load) : Number.NaN)
  const rateOf = (own: Contestant): string => figure((rates.get(own) ?? 0) / (rates.get(peer) ?? 0), '×')
  const ofPeer = (what: 'bytes' | 'seconds'): string =>
    figure((ours.prepared?.[what] ?? 0) / (peer?.prepared?.[what] ?? Number.NaN), '×')
  const effortOf = ({ name, prepared }: Contestant, perSecond: number | undefined): string[] => [
    name,
    figure(prepared?.seconds, ' s'),
    figure(prepared && prepared.bytes / 1e6, ' MB'),
    figure(perSecond),
  ]
  return [
    table(
      ['Ratio to Meilisearch', ''],
      [
        ['`literal` p50, p95', `${ratio(literal, peer, 0.5)}, ${ratio(literal, peer)}`],
        ['`smart` p50, p95', `${ratio(smart, peer, 0.5)}, ${ratio(smart, peer)}`],
        ['searches a second, 16 clients: `smart`, `literal`', `${rateOf(smart)}, ${rateOf(literal)}`],
        ['build time, size', `${ofPeer('seconds')}, ${ofPeer('bytes')}`],
      ],
    ),
    latencyTable(timings),
    table(
      ['', 'Build', 'Size', 'Searches a second, 16 clients'],
      [...(peer ? [effortOf(peer, rates.get(peer))] : []), effortOf(ours, rates.get(smart))],
    ),
    `ILIKE's p95 is ${ratio(ilike, literal)} ours.`,
  ].join('\n\n')
}

/** A server that is given no files: how soon it has built its indexes, and what it takes. */
export async function withoutFiles({ workload, sets }: Race, defer: Defer): Promise<string> {
  const env = { ...workload.config.env, BUTLER_SEARCH_INDEX_DIR: scratchFolder(defer) }
  const server = await product('no files', { config: { ...workload.config, env } }, defer)
  await server.longestDelayMs()
  const build = timed(async () => {
    while ((await server.search({ q: 'ready', match: 'smart' })).incomplete) await sleep(2000)
  })
  const whileBuilding = await server.memoryDuring(build)
  const underLoad = await server.memoryDuring(throughput(asking('', server, { match: 'smart' }), sets.load))
  return table(
    ['`serve` with no files', ''],
    [
      ['until every answer is complete', figure((await build) / 1000, ' s')],
      ['most memory while it builds, and under load', `${megabytes(whileBuilding)}, ${megabytes(underLoad)}`],
      ['longest delay of its event loop', figure(await server.longestDelayMs(), ' ms')],
    ],
  )
}

/** Each way of asking has a run of its own, since an exact search would keep the index current for the other. */
export async function whileWriting({ workload, ours, peer, sets }: Race): Promise<string> {
  const ways = [
    asking('`smart` with `fresh=false`', ours, { match: 'smart', fresh: 'false' }),
    asking('`literal`, exact', ours, {}),
  ]
  const rows: string[][] = []
  for (const way of ways) {
    const timings = await underCommits(workload, () => measure([peer, way], sets.warmUp, sets.underCommits))
    const both = (own: Contestant | undefined): string =>
      [0.5, 0.95].map(share => figure(overall(own && timings.get(own), share))).join(' / ')
    rows.push([way.name, ratios(timings)(way, peer), both(way), both(peer)])
  }
  const header = [
    `Under ${COMMITS_PER_SECOND} commits a second`,
    "p95 to Meilisearch's",
    'p50 / p95, ms',
    'Meilisearch',
  ]
  return `${table(header, rows)}\n\n${await costOfSync(workload)}`
}

export async function onMoreRows({ ours, sets }: Race, larger: Workload, defer: Defer): Promise<string> {
  const big = await product('larger', larger, defer, await buildIndexes(larger))
  const pairs = ['literal', 'smart'].map(match =>
    [ours, big].map(server => asking(`${match}${server === big ? ', larger' : ''}`, server, { match, fresh: 'false' })),
  )
  const timings = await measure(pairs.flat(), sets.warmUp, sets.onMoreRows)
  const growth = pairs.map(([usual, onLarger]) => `${ratios(timings)(onLarger, usual)} for ${usual?.name}`)
  const memory = await big.memoryDuring(throughput(asking('', big, { match: 'smart', fresh: 'false' }), sets.load))
  return [
    latencyTable(timings),
    `On the larger database the p95 grows ${growth.join(' and ')}, and memory under load reaches ${megabytes(memory)}.`,
    `Its build takes ${figure(big.prepared?.seconds, ' s')} and ${megabytes(big.prepared?.bytes ?? 0)}. Answers that were partial: ${big.givenUp.length}.`,
    await costOfSync(larger),
  ].join('\n\n')
}

/** What the database does for a search that follows a commit. */
async function costOfSync({ engine: { installation } }: Workload): Promise<string> {
  let [tables, rows, milliseconds] = [0, 0, 0]
  for (const source of installation.sources()) {
    for (const table of (await source.stored?.open()) ?? []) {
      const status = await statusOf(installation.indexes, source, table)
      if (status.state === 'not indexed') continue
      tables++
      rows += status.rowCount
      milliseconds += status.syncMs
    }
  }
  return `A sync of all ${tables} tables, with ${rows} rows and no change, takes ${figure(milliseconds, ' ms')}.`
}

async function measure(
  some: (Contestant | undefined)[],
  warmUp: Queries,
  queries: Queries,
): Promise<Map<Contestant, Timings>> {
  const contestants = some.filter(contestant => contestant !== undefined)
  console.error(`Measuring ${contestants.map(({ name }) => name).join(', ')}`)
  await latencies(contestants, warmUp)
  return latencies(contestants, queries)
}

function ratios(timings: Map<Contestant, Timings>): (a?: Contestant, b?: Contestant, share?: number) => string {
  return (a, b, share = 0.95) => figure(overall(a && timings.get(a), share) / overall(b && timings.get(b), share), '×')
}

function megabytes(bytes: number): string {
  return figure(bytes / 1e6, ' MB')
}
