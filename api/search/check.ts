import type { Config } from '../config/load.ts'
import type { SourceError } from '../errors.ts'
import { TableSource } from '../sources/table-source.ts'
import type { Engine } from './engine.ts'
import { fanOut } from './fan-out.ts'

export interface TableCheck {
  source: TableSource
  failure?: SourceError
  /** How long it took, if that is longer than a search may. */
  slowMs?: number
}

/** A command that is run once can wait for a busy machine. */
const COMMAND_TIMEOUT_MS = 20_000

export function withCommandTimeout(config: Config): Config {
  const { settings } = config
  return { ...config, settings: { ...settings, timeout_ms: Math.max(settings.timeout_ms, COMMAND_TIMEOUT_MS) } }
}

/** Runs each table source's real statements for no rows, which tries its names, filter and language, and the role's rights. */
export async function checkTables(
  { installation, config: { settings } }: Engine,
  searchTimeoutMs = settings.timeout_ms,
): Promise<TableCheck[]> {
  const all = installation.inventory().sources.filter(source => source instanceof TableSource)
  // Few installations have the shared tables, so their absence is not worth a word.
  const isThere = await Promise.all(
    all.map(
      source =>
        !source.shared ||
        source.describe().then(
          ({ descriptions }) => descriptions.length > 0,
          () => false,
        ),
    ),
  )
  const sources = all.filter((_, place) => isThere[place])
  const outcomes = await fanOut(
    sources,
    async (source, call) => {
      const started = performance.now()
      for (const by of ['literal', 'ranked'] as const)
        await source.find({ match: { by, text: 'check' }, count: 0 }, call)
      return Math.round(performance.now() - started)
    },
    settings.timeout_ms,
  )
  return outcomes.map(outcome => ({
    source: outcome.item,
    failure: 'failure' in outcome ? outcome.failure : undefined,
    slowMs: 'value' in outcome && outcome.value > searchTimeoutMs ? outcome.value : undefined,
  }))
}
