// What the `index` command does.
import { messageOf } from '../core/errors.ts'
import type { Source, Table } from '../core/source.ts'
import type { TrackedStore } from '../core/tracking.ts'
import { describeVectors } from '../index/embeddings/embedded-table.ts'
import { takeOverVectors } from '../index/embeddings/take-over.ts'
import { storePrefix, tableOfFile } from '../index/folder.ts'
import { checkSources, type SourceCheck } from './check.ts'
import type { Installation } from './installation.ts'

export interface IndexingOptions {
  drop?: boolean
  dryRun?: boolean
  /** Gets notes and progress, a line at a time. */
  report?: (line: string) => void
}

type Options = Required<IndexingOptions>

const PROGRESS_MS = 2000

/** Resolves to what went wrong: one failure does not stop the rest. */
export async function index(installation: Installation, given: IndexingOptions = {}): Promise<string[]> {
  const options = { drop: false, dryRun: false, report() {}, ...given }
  const checks = await checkSources(installation)
  const failed = options.drop ? [] : checks.filter(({ failure }) => failure)
  const problems = failed.map(
    ({ source, failure }) =>
      `${source.butler} / ${source.category}: ${failure?.message}${failure?.fix ? `. Fix: ${failure.fix}` : ''}`,
  )

  options.report(`Index files are in ${installation.config.indexDir}`)
  for (const store of new Set(checks.map(({ stored }) => stored.store))) {
    const own = checks.filter(({ stored }) => stored.store === store)
    if (!options.drop && own.every(({ failure }) => failure)) continue
    const name = own[0]?.stored.storeName ?? ''
    options.report(name)
    try {
      if (options.drop) dropFiles(installation, store, options)
      else problems.push(...(await buildFiles(installation, own, options)))
    } catch (error) {
      problems.push(`${name}: ${messageOf(error)}`)
    }
  }
  return problems
}

function dropFiles({ indexes: { registry } }: Installation, store: TrackedStore, { dryRun, report }: Options): void {
  const paths = registry.folder.list(storePrefix(store.key))
  for (const path of paths) {
    if (!dryRun) registry.folder.remove(path)
    report(`${dryRun ? 'Would remove' : 'Removed'} ${path}`)
  }
  if (paths.length === 0) report('No index files')
}

/** For the sources of one store. */
async function buildFiles(installation: Installation, checks: SourceCheck[], options: Options): Promise<string[]> {
  const working = checks.filter(({ failure }) => !failure)
  // What is known of the tables may be some seconds old.
  await Promise.allSettled(working.map(({ stored }) => stored.refresh()))
  const opened = await Promise.all(
    working.map(async ({ source, stored }) => (await stored.open()).map(table => ({ source, table }))),
  )
  const tables = opened.flat()

  const problems: string[] = []
  await Promise.all(
    tables.map(async ({ source, table }) => {
      const name = `${source.butler} / ${source.category} (${table.name})`
      await buildTable(installation, source, table, options.dryRun, line => options.report(`${name}: ${line}`)).catch(
        (error: unknown) => problems.push(`${name}: ${messageOf(error)}`),
      )
    }),
  )
  if (working.length === checks.length && !options.dryRun) {
    const { registry } = installation.indexes
    const inUse = tables.map(({ source, table }) => registry.namesOf(source, table).table)
    await removeOthers(installation, (checks[0] as SourceCheck).stored.store, inUse)
  }
  return problems
}

async function buildTable(
  { indexes }: Installation,
  source: Source,
  table: Table,
  dryRun: boolean,
  report: (line: string) => void,
): Promise<void> {
  const { obstacle, restriction } = table.tracking
  if (obstacle) throw new Error(obstacle)
  if (restriction && source.semantic) throw new Error(`it has semantic = true, and ${restriction}`)
  if (restriction) return report(`skipped, since each caller gets an index of their own, in memory: ${restriction}`)
  const { registry } = indexes
  const hadFiles = registry.folder.list(registry.namesOf(source, table).index).length > 0
  const andSent = source.semantic ? ', and its new text sent to the embeddings server' : ''
  if (dryRun) return report((hadFiles ? 'would be brought up to date' : 'would be built') + andSent)

  const { rowCount, bytes } = await indexes.saved(source, table, PROGRESS_MS, (done, all) =>
    report(`${done} of ${all} rows`),
  )
  report(`${hadFiles ? 'up to date' : 'built'}, ${rowCount} rows, ${megabytes(bytes)}`)
  const embeddings = registry.embeddingsOf(source, table)
  if (!embeddings) return
  await embeddings.complete(report)
  report(describeVectors(await embeddings.status()))
}

/** The text of a source that has left the settings goes. Its vectors cost money, and stay until they are dropped. */
async function removeOthers(
  { indexes: { registry } }: Installation,
  store: TrackedStore,
  inUse: string[],
): Promise<void> {
  const { folder } = registry
  const others = folder.list(storePrefix(store.key)).filter(path => !inUse.includes(tableOfFile(path)))
  for (const table of new Set(others.map(tableOfFile)))
    await takeOverVectors(folder, table, { isNeeded: false, removes: true })
  for (const path of others) if (!path.endsWith('.vectors')) folder.remove(path)
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`
}
