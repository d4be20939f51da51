import type { EmbeddingSettings } from '../config/embedding-settings.ts'
import { readRows } from './data-files.ts'
import { buildIndexes } from './product.ts'
import { createWorkload, type Defer, settingsFile } from './workload.ts'

const DEPTH = 10
/** A slow model is to lose no points. */
const TIMEOUT_MS = 60_000
const SOURCE = { category: 'papers', table: 'papers', id: 'id', title: 'title', fields: ['text'] }

/** nDCG@10 of `ranked` on SciFact, in a new database on the server of `url`. With `embeddings`, of the two modes by meaning too. */
export async function ranking(
  folder: string,
  url: string,
  defer: Defer,
  embeddings?: EmbeddingSettings,
): Promise<string[][]> {
  const papers = readRows<object>(folder, 'scifact')
  const queries = readRows<{ text: string; relevant: string[] }>(folder, 'scifact-train-queries')
  if (!papers || !queries) return []
  const config = settingsFile(
    embeddings
      ? { timeout_ms: TIMEOUT_MS, embeddings, sources: [{ ...SOURCE, semantic: true }] }
      : { sources: [SOURCE] },
    defer,
  )
  const workload = await createWorkload(url, { config }, defer, async client => {
    await client.query('CREATE TABLE papers (id text PRIMARY KEY, title text, text text)')
    await client.query('INSERT INTO papers SELECT * FROM json_populate_recordset(NULL::papers, $1)', [
      JSON.stringify(papers),
    ])
  })
  await buildIndexes(workload)

  const gain = (isRelevant: boolean[]): number =>
    isRelevant.reduce((sum, yes, place) => sum + (yes ? 1 / Math.log2(place + 2) : 0), 0)
  const figures: string[][] = []
  for (const match of embeddings ? ['ranked', 'semantic', 'hybrid'] : ['ranked']) {
    let sum = 0
    for (const { text, relevant } of queries) {
      const { results, incomplete, degraded } = await workload.engine.search({ q: text, match, limit: DEPTH })
      if (embeddings && (incomplete || degraded.length > 0)) throw new Error(`An answer of ${match} was not whole`)
      sum +=
        gain(results.papers?.map(({ id }) => relevant.includes(id)) ?? []) /
        gain(relevant.slice(0, DEPTH).map(() => true))
    }
    figures.push([
      `nDCG@10 of \`${match}\` on SciFact, over ${queries.length} queries`,
      (sum / queries.length).toFixed(3),
    ])
  }
  return figures
}
