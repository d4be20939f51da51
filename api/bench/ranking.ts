// How well whole questions are answered, on SciFact: claims, and the abstracts that bear on them.
import type { EmbeddingSettings } from '../config/embedding-settings.ts'
import { diagnoseMeaning } from '../installation/diagnose-meaning.ts'
import { readRows } from './data-files.ts'
import { percentile } from './measure.ts'
import { buildIndexes } from './product.ts'
import { seededRandom } from './random.ts'
import { figure, table } from './report.ts'
import { createWorkload, type Defer, settingsFile, type Workload } from './workload.ts'

export interface SciFact {
  papers: { id: string; title: string; text: string }[]
  queries: { text: string; relevant: string[] }[]
}

export const DEPTH = 10
/** A slow model is to lose no points. */
const TIMEOUT_MS = 60_000
const NONSENSE_QUERIES = 200
const SOURCE = { category: 'papers', table: 'papers', id: 'id', title: 'title', fields: ['text'] }

export function readSciFact(folder: string): SciFact | undefined {
  const papers = readRows<SciFact['papers'][number]>(folder, 'scifact')
  const queries = readRows<SciFact['queries'][number]>(folder, 'scifact-train-queries')
  return papers && queries && { papers, queries }
}

/** nDCG@10 of `ranked`, in a new database on the server of `url`. */
export async function ranking(folder: string, url: string, defer: Defer): Promise<string[][]> {
  const data = readSciFact(folder)
  if (!data) return []
  const workload = await load(data, url, { sources: [SOURCE] }, defer)
  const label = `nDCG@10 of \`ranked\` on SciFact, over ${data.queries.length} queries`
  return [[label, await meanNdcg(workload, 'ranked', data.queries)]]
}

/** The same for each mode and for each half of the queries, and what `doctor`'s `min_similarity` would do. */
export async function rankingByMeaning(
  data: SciFact,
  url: string,
  embeddings: EmbeddingSettings,
  defer: Defer,
): Promise<string> {
  const settings = { timeout_ms: TIMEOUT_MS, embeddings, sources: [{ ...SOURCE, semantic: true }] }
  const workload = await load(data, url, settings, defer)
  // Many claims are there twice, once negated. Going by the paper keeps such a pair in one half.
  const halves = [0, 1].map(half => data.queries.filter(({ relevant }) => Number(relevant[0]) % 2 === half))
  const rows: string[][] = []
  for (const match of ['smart', 'ranked', 'semantic', 'hybrid']) {
    const row = [`\`${match}\``]
    for (const half of halves) row.push(await meanNdcg(workload, match, half))
    rows.push(row)
  }
  const header = [
    `nDCG@10, by ${embeddings.model}`,
    `${halves[0]?.length} queries for tuning`,
    `${halves[1]?.length} held out`,
  ]
  return `${table(header, rows)}\n\n${await nonsense(workload, data)}`
}

export function ndcgOf(ids: string[], relevant: string[]): number {
  const gain = (isRelevant: boolean[]): number =>
    isRelevant.slice(0, DEPTH).reduce((sum, yes, place) => sum + (yes ? 1 / Math.log2(place + 2) : 0), 0)
  return gain(ids.map(id => relevant.includes(id))) / gain(relevant.map(() => true))
}

async function load({ papers }: SciFact, url: string, settings: object, defer: Defer): Promise<Workload> {
  const workload = await createWorkload(url, { config: settingsFile(settings, defer) }, defer, async client => {
    await client.query('CREATE TABLE papers (id text PRIMARY KEY, title text, text text)')
    await client.query('INSERT INTO papers SELECT * FROM json_populate_recordset(NULL::papers, $1)', [
      JSON.stringify(papers),
    ])
  })
  await buildIndexes(workload)
  await workload.engine.openIndexes()
  return workload
}

async function meanNdcg({ engine }: Workload, match: string, queries: SciFact['queries']): Promise<string> {
  let sum = 0
  for (const { text, relevant } of queries) {
    const { results, incomplete, degraded } = await engine.search({ q: text, match, limit: DEPTH })
    if (engine.installation.embeddings && (incomplete || degraded.length > 0))
      throw new Error(`An answer of ${match} was not whole`)
    sum += ndcgOf(results.papers?.map(({ id }) => id) ?? [], relevant)
  }
  return (sum / queries.length).toFixed(3)
}

/** The nonsense is one to three words of random letters, and so is not that from which `doctor` works. */
async function nonsense({ engine }: Workload, { queries }: SciFact): Promise<string> {
  const suggested = (await diagnoseMeaning(engine.installation))?.nonsenseSimilarity
  if (suggested === undefined) throw new Error('doctor suggests no min_similarity')
  const { next, pick } = seededRandom()
  const some = (least: number, most: number, draw: () => string): string[] =>
    Array.from({ length: least + Math.floor(next() * (most - least + 1)) }, draw)
  const word = (): string => some(4, 8, () => pick([...'abcdefghijklmnopqrstuvwxyz'])).join('')

  const row = async (label: string, texts: string[]): Promise<string[]> => {
    const nearest: number[] = []
    for (const query of texts) {
      const { results } = await engine.verb({ op: 'search', query, strategy: 'semantic', limit: 1 })
      nearest.push(results[0]?.score ?? 0)
    }
    const finding = nearest.filter(similarity => similarity > suggested).length
    return [label, percentile(nearest, 0.5).toFixed(2), figure((100 * finding) / texts.length, '%')]
  }
  return table(
    ['Queries', 'Similarity of the nearest row, median', `Find a row with \`min_similarity = ${suggested}\``],
    [
      await row(
        'Claims',
        queries.map(({ text }) => text),
      ),
      await row(
        'Nonsense',
        Array.from({ length: NONSENSE_QUERIES }, () => some(1, 3, word).join(' ')),
      ),
    ],
  )
}
