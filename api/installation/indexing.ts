// What the `index` command does.
import type { TrackedStore } from '../core/changes.ts'
import { messageOf } from '../core/errors.ts'
import type { Source, Table } from '../core/source.ts'
import { describeVectors } from '../index/embeddings/status.ts'
import { oldIndexRemoval, removeOldIndex } from '../stores/postgres/old-index.ts'
import type { Server } from '../stores/postgres/server.ts'
import { checkSources, type SourceCheck } from './check.ts'
import type { Installation } from './installation.ts'

export interface IndexingOptions {
  drop?: boolean
  dryRun?: boolean
  /** Gets notes and progress, a line at a time. */
  report?: (line: string) => void
  /** Gets each statement that is left for an administrator to run. */
  print?: (sql: string) => void
}

type Options = Required<IndexingOptions>

/** Resolves to what went wrong: one failure does not stop the rest. */
export async function index(installation: Installation, given: IndexingOptions = {}): Promise<string[]> {
  const options = { drop: false, dryRun: false, report() {}, print() {}, ...given }
  const checks = await checkSources(installation)
  const failed = options.drop ? [] : checks.filter(({ failure }) => failure)
  const problems = failed.map(
    ({ source, failure }) =>
      `${source.butler} / ${source.category}: ${failure?.message}${failure?.mend ? `. Mend: ${failure.mend}` : ''}`,
  )
  options.report(`Index files are in ${installation.config.indexDir}`)

  for (const store of new Set(checks.map(({ stored }) => stored.store))) {
    const own = checks.filter(({ stored }) => stored.store === store)
    const [name, server] = [own[0]?.stored.storeName ?? '', own[0]?.source.postgres?.server]
    const working = own.filter(({ failure }) => !failure)
    if (!options.drop && working.length === 0) continue
    options.report(name)
    try {
      if (options.drop) dropFiles(installation, store, options)
      const unbuilt = options.drop ? [] : await buildFiles(installation, working, options)
      problems.push(...unbuilt)
      // Only now, so that a server that is still of the earlier release stays quick until there are files.
      if (server && unbuilt.length === 0) await removeOld(server, options)
    } catch (error) {
      problems.push(`${name}: ${messageOf(error)}`)
    }
  }
  return problems
}

function dropFiles({ indexes }: Installation, store: TrackedStore, { dryRun, report }: Options): void {
  const paths = indexes.folder.filesOf(store.key)
  for (const path of paths) {
    if (!dryRun) indexes.folder.remove(path)
    report(`${dryRun ? 'Would remove' : 'Removed'} ${path}`)
  }
  if (paths.length === 0) report('No index files')
}

async function buildFiles(installation: Installation, checks: SourceCheck[], options: Options): Promise<string[]> {
  const problems: string[] = []
  const build = async ({ source }: SourceCheck, table: Table): Promise<void> => {
    const name = `${source.butler} / ${source.category} (${table.name})`
    await buildFile(installation, source, table, options.dryRun, line => options.report(`${name}: ${line}`)).catch(
      (error: unknown) => {
        problems.push(`${name}: ${messageOf(error)}`)
      },
    )
  }
  // What is known of the tables may be some seconds old.
  await Promise.allSettled(checks.map(({ stored }) => stored.refresh()))
  const tables = await Promise.all(
    checks.map(async check => (await check.stored.open()).map(table => ({ check, table }))),
  )
  // The largest first, so that none is left to be built alone at the end.
  const inOrder = tables.flat().sort((a, b) => sizeOf(b.table) - sizeOf(a.table))
  await Promise.all(inOrder.map(({ check, table }) => build(check, table)))
  return problems
}

function sizeOf({ tracking }: Table): number {
  return tracking && 'roughSize' in tracking ? (tracking.roughSize ?? 0) : 0
}

async function buildFile(
  { indexes }: Installation,
  source: Source,
  table: Table,
  dryRun: boolean,
  report: (line: string) => void,
): Promise<void> {
  const status = await indexes.status(table)
  if (status.state === 'scanned' && source.semantic)
    throw new Error(`it has semantic = true, and can have no index: ${status.reason}`)
  if (status.state === 'scanned') return report(`skipped, and searched by scanning: ${status.reason}`)
  const andSent = source.semantic ? ', and its new text sent to the embeddings server' : ''
  if (dryRun) return report((status.state === 'indexed' ? 'would be brought up to date' : 'would be built') + andSent)
  const { rowCount, bytes } = await indexes.complete(table, (done, all) => report(`${done} of ${all} rows`))
  report(`${status.state === 'indexed' ? 'up to date' : 'built'}, ${rowCount} rows, ${megabytes(bytes)}`)
  if (!source.semantic) return
  await indexes.embed(source, table, report)
  report(describeVectors(await indexes.vectorStatus(source, table)))
}

async function removeOld(server: Server, { dryRun, report, print }: Options): Promise<void> {
  const statements = await oldIndexRemoval(server.database)
  if (statements.length === 0) return
  const { left, cause } = dryRun
    ? { left: statements, cause: undefined }
    : await removeOldIndex(server.connection, statements)
  if (left.length === 0) return report("Removed an earlier release's index from the database")
  report(
    dryRun
      ? "Would remove an earlier release's index from the database:"
      : `An earlier release's index slows writes, and could not be removed (${cause}). Run this on the primary, as its owner:`,
  )
  left.forEach(sql => print(sql))
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`
}
