import type { SourceError } from '../errors.ts'
import { TableSource } from '../sources/table-source.ts'
import type { Engine } from './engine.ts'
import { fanOut } from './fan-out.ts'

export interface TableCheck {
  source: TableSource
  failure?: SourceError
}

/** Runs each table source's real statements for no rows, which tries its names, filter and language, and the role's rights. */
export async function checkTables({ installation, config: { settings } }: Engine): Promise<TableCheck[]> {
  const sources = installation.inventory().sources.filter(source => source instanceof TableSource)
  const outcomes = await fanOut(sources, async (source, signal) => {
    for (const by of ['literal', 'ranked'] as const) await source.find({ match: { by, text: 'check' }, count: 0 }, signal)
  }, settings.timeout_ms)
  return outcomes.map(outcome => ({ source: outcome.item, failure: 'failure' in outcome ? outcome.failure : undefined }))
}
