import { messageOf } from '../errors.ts'
import type { OpenDatabase } from '../postgres/databases.ts'
import { Builder } from '../postgres/indexes/builder.ts'
import { dropAll } from '../postgres/indexes/changes.ts'
import { readIndexState, readProgress } from '../postgres/indexes/state.ts'
import { planWork, type Work } from '../postgres/indexes/work.ts'
import { TableSource } from '../sources/table-source.ts'
import { checkTables } from './check.ts'
import type { Engine } from './engine.ts'

export interface IndexOptions {
  drop?: boolean
  dryRun?: boolean
  /** Gets notes and progress, a line at a time. */
  report?: (line: string) => void
  /** Gets each statement of a dry run. */
  print?: (sql: string) => void
}

const PROGRESS_EVERY_MS = 5000

/** Builds or drops the indexes of every database. Resolves to what went wrong: one failure does not stop the rest. */
export async function index(engine: Engine, options: IndexOptions = {}): Promise<string[]> {
  const { drop, dryRun, report = () => {}, print = () => {} } = options
  const checks = drop ? [] : await checkTables(engine)
  const problems = checks.flatMap(({ source, failure }) => failure ? `${source.butler} / ${source.category}: ${failure.message}` : [])
  const sources = engine.installation.inventory().sources.filter(source => source instanceof TableSource)

  for (const open of new Set(sources.map(source => source.open))) {
    const { name, host, port } = open.database.address
    const working = checks.filter(({ source, failure }) => source.open === open && !failure).map(({ source }) => source)
    if (!drop && working.length === 0) continue
    report(`Database ${name} at ${host}:${port}`)
    let builder: Builder | undefined
    try {
      builder = dryRun ? undefined : await Builder.connect(open.connection, () => report('Waiting for another run to end'))
      // Only now, since that other run may have done the work.
      open.catalogs.forget()
      const work = drop ? { changes: dropAll(await readIndexState(open.database)), skipped: [] } : await plan(open, working)
      for (const reason of work.skipped) report(`Skipped: ${reason}`)
      if (work.changes.length === 0) report('Nothing to do')
      if (builder) await carryOut(work, builder, open, report)
      else for (const { sql } of work.changes) print(`${sql};`)
    } catch (error) {
      problems.push(`Database ${name}: ${messageOf(error)}`)
    } finally {
      await builder?.close()
      open.catalogs.forget()
    }
  }
  return problems
}

async function plan(open: OpenDatabase, sources: TableSource[]): Promise<Work> {
  const described = await Promise.all(sources.map(source => source.describe()))
  return planWork(open.database, described.flatMap(({ catalog, descriptions }) => descriptions.map(description => ({ catalog, description }))))
}

async function carryOut({ changes }: Work, builder: Builder, open: OpenDatabase, report: (line: string) => void): Promise<void> {
  const labels = [...new Set(changes.map(change => change.label))]
  for (const [number, label] of labels.entries()) {
    report(`[${number + 1}/${labels.length}] ${label}`)
    for (const change of changes.filter(change => change.label === label)) {
      const timer = setInterval(async () => {
        // Progress that cannot be read is no reason to stop building.
        const progress = change.builds && await readProgress(open.database, change.builds).catch(() => undefined)
        report(`  ${progress || 'waiting for other transactions'}`)
      }, PROGRESS_EVERY_MS)
      await builder.apply(change).finally(() => clearInterval(timer))
    }
  }
}
