// What `doctor` says of search by meaning. It sends the embeddings server a few words of its own, and no row.
import { messageOf } from '../core/errors.ts'
import type { EmbeddedTable, VectorStatus } from '../index/embeddings/embedded-table.ts'
import { loadVectorLibrary } from '../index/embeddings/vector-library.ts'
import type { Installation } from './installation.ts'

export interface MeaningDiagnosis {
  /** If it answers. */
  server?: { dimensions: number; tookMs: number }
  tables: { name: string; status: VectorStatus | undefined }[]
  /** The lowest `min_similarity` at which most nonsense finds nothing. Undefined while there are no vectors. */
  nonsenseSimilarity?: number
  problems: string[]
}

/** No row is about any of these, so their nearest rows show how near a row comes by chance. */
const NONSENSE = [
  'asdfgh',
  'qwpoei',
  'zxmcnv',
  'jjkkll',
  'xqzvt',
  'blorf',
  'wuzzle',
  'fnargle',
  'ploimt',
  'grexnu',
  'sdkfj weiru',
  'mnbv lkjh',
  'vorp snarg',
  'trelb oquin',
  'yubba drindle',
  'hjk uio nm',
  'zib zab zorb',
  'kwee flomp dax',
  'ooble frint skarn',
  'plim vot ruzz neb',
]
/** A few are near something after all, such as a name that is spelt alike. */
const SHARE_KEPT_OUT = 0.8

/** Undefined if no source has opted in. */
export async function diagnoseMeaning(installation: Installation): Promise<MeaningDiagnosis | undefined> {
  const { embeddings, indexes, config } = installation
  if (!embeddings) return undefined
  const libraryProblem = loadVectorLibrary()
  const found: MeaningDiagnosis = { tables: [], problems: libraryProblem ? [libraryProblem] : [] }
  const started = performance.now()
  try {
    const dimensions = await embeddings.probe(config.settings.timeout_ms)
    found.server = { dimensions, tookMs: Math.round(performance.now() - started) }
  } catch (error) {
    found.problems.push(messageOf(error))
  }

  const comparable: EmbeddedTable[] = []
  for (const source of installation.sources().filter(({ semantic }) => semantic)) {
    // A source that does not answer has been reported already.
    for (const table of (await source.stored?.open().catch(() => [])) ?? []) {
      const name = `${source.butler} / ${source.category} (${table.name})`
      const problem = table.tracking.obstacle ?? table.tracking.restriction
      if (problem) {
        found.problems.push(`${name} has semantic = true, and can have no shared index: ${problem}`)
        continue
      }
      const vectors = indexes.registry.embeddingsOf(source, table)
      const status = await vectors?.status().catch(() => undefined)
      if (vectors && status?.passages && status.dimensions === found.server?.dimensions) comparable.push(vectors)
      found.tables.push({ name, status })
      if (status?.dimensions && found.server && status.dimensions !== found.server.dimensions)
        found.problems.push(
          `${name} has vectors of ${status.dimensions} numbers. If the server has a new model, change "model", or run "butler-search index --drop"`,
        )
    }
  }
  if (comparable.length === 0) return found
  try {
    const nonsense = await embeddings.embedQueries(NONSENSE, config.settings.timeout_ms)
    found.nonsenseSimilarity = await similarityKeepingOut(nonsense, comparable)
  } catch (error) {
    found.problems.push(messageOf(error))
  }
  return found
}

/** Rounded up to two places. */
async function similarityKeepingOut(queries: number[][], tables: EmbeddedTable[]): Promise<number> {
  const nearest: number[] = []
  for (const query of queries)
    nearest.push(Math.max(0, ...(await Promise.all(tables.map(table => table.highestSimilarity(query))))))
  nearest.sort((a, b) => a - b)
  return Math.ceil(100 * (nearest[Math.ceil(SHARE_KEPT_OUT * nearest.length) - 1] as number)) / 100
}
