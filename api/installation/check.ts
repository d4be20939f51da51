import pLimit from 'p-limit'
import type { Config } from '../config/load.ts'
import { messageOf, SourceError } from '../core/errors.ts'
import { explanationOf } from '../core/source.ts'
import type { StoredTables } from '../core/stored-tables.ts'
import type { Installation } from './installation.ts'
import type { InstalledSource } from './installed-source.ts'

export interface SourceCheck {
  source: InstalledSource
  stored: StoredTables
  failure?: SourceError
  tookMs: number
}

/** A command that is run once can wait for a busy machine. */
const COMMAND_TIMEOUT_MS = 20_000

export function withCommandTimeout(config: Config): Config {
  const { settings } = config
  return { ...config, settings: { ...settings, timeout_ms: Math.max(settings.timeout_ms, COMMAND_TIMEOUT_MS) } }
}

/** Tries every source that is in a database, so many at a time, and each when its `turn` has come. */
export async function checkSources(
  installation: Installation,
  atOnce = Infinity,
  turn?: () => Promise<void>,
): Promise<SourceCheck[]> {
  const checks = await pLimit(atOnce).map(installation.sources(), async source => {
    await turn?.()
    return checkSource(source)
  })
  return checks.filter(check => check !== undefined)
}

async function checkSource(source: InstalledSource): Promise<SourceCheck | undefined> {
  const { stored } = source
  if (!stored) return undefined
  // Few installations have the shared tables, so their absence is not worth a word.
  if (source.shared && !(await stored.describe().catch(() => undefined))?.descriptions.length) return undefined

  const started = performance.now()
  let failure: SourceError | undefined
  try {
    await stored.check()
  } catch (thrown) {
    const error = thrown instanceof SourceError ? thrown : new SourceError('error', messageOf(thrown))
    failure = new SourceError(error.reason, explanationOf(source, error), error)
  }
  return { source, stored, failure, tookMs: Math.round(performance.now() - started) }
}
