// What `doctor` says of search by meaning. It sends the embeddings server one word of its own, and no row.
import { messageOf } from '../core/errors.ts'
import type { VectorStatus } from '../index/embeddings/embedded-table.ts'
import { loadVectorLibrary } from '../index/embeddings/vector-library.ts'
import type { Installation } from './installation.ts'

export interface MeaningDiagnosis {
  /** If it answers. */
  server?: { dimensions: number; tookMs: number }
  tables: { name: string; status: VectorStatus | undefined }[]
  problems: string[]
}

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

  for (const source of installation.sources().filter(({ semantic }) => semantic)) {
    // A source that does not answer has been reported already.
    for (const table of (await source.stored?.open().catch(() => [])) ?? []) {
      const name = `${source.butler} / ${source.category} (${table.name})`
      const problem = table.tracking.obstacle ?? table.tracking.restriction
      if (problem) {
        found.problems.push(`${name} has semantic = true, and can have no shared index: ${problem}`)
        continue
      }
      const status = await indexes.registry
        .embeddingsOf(source, table)
        ?.status()
        .catch(() => undefined)
      found.tables.push({ name, status })
      if (status?.dimensions && found.server && status.dimensions !== found.server.dimensions)
        found.problems.push(
          `${name} has vectors of ${status.dimensions} numbers. If the server has a new model, change "model", or run "butler-search index --drop"`,
        )
    }
  }
  return found
}
