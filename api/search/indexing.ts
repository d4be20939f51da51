import { messageOf } from '../errors.ts'
import type { OpenDatabase } from '../postgres/databases.ts'
import { Builder } from '../postgres/indexes/builder.ts'
import { carryOut } from '../postgres/indexes/carry-out.ts'
import { dropAll } from '../postgres/indexes/changes.ts'
import { readIndexState } from '../postgres/indexes/state.ts'
import { planWork, type Work } from '../postgres/indexes/work.ts'
import { TableSource } from '../sources/table-source.ts'
import { checkTables } from './check.ts'
import type { Engine } from './engine.ts'

export interface IndexOptions {
  drop?: boolean
  dryRun?: boolean
  /** How many tables are worked on at a time. */
  jobs?: number
  /** Gets notes and progress, a line at a time. */
  report?: (line: string) => void
  /** Gets each statement of a dry run. */
  print?: (sql: string) => void
}

export const DEFAULT_JOBS = 2

/** Builds or drops the indexes of every database. Resolves to what went wrong: one failure does not stop the rest. */
export async function index(engine: Engine, options: IndexOptions = {}): Promise<string[]> {
  const { drop, dryRun, jobs = DEFAULT_JOBS, report = () => {}, print = () => {} } = options
  const checks = drop ? [] : await checkTables(engine)
  const problems = checks.flatMap(({ source, failure }) =>
    failure
      ? `${source.butler} / ${source.category}: ${failure.message}${failure.mend ? `. Mend: ${failure.mend}` : ''}`
      : [],
  )
  const sources = engine.installation.inventory().sources.filter(source => source instanceof TableSource)

  for (const open of new Set(sources.map(source => source.open))) {
    const { name, host, port } = open.database.address
    const working = checks.filter(({ source, failure }) => source.open === open && !failure).map(({ source }) => source)
    if (!drop && working.length === 0) continue
    report(`Database ${name} at ${host}:${port}`)
    let turn: Builder | undefined
    try {
      turn = dryRun ? undefined : await Builder.connect(open.connection)
      await turn?.takeTurn(() => report('Waiting for another run to end'))
      // Only now, since that other run may have done the work.
      open.catalogs.forget()
      const work = drop
        ? { stages: [[dropAll(await readIndexState(open.database))]], skipped: [] }
        : await plan(open, working)
      for (const reason of work.skipped) report(`Skipped: ${reason}`)
      const changes = work.stages.flat(2)
      if (changes.length === 0) report('Nothing to do')
      if (dryRun) for (const { sql } of changes) print(`${sql};`)
      else await carryOut(work, open, jobs, report)
    } catch (error) {
      problems.push(`Database ${name}: ${messageOf(error)}`)
    } finally {
      await turn?.close()
      open.catalogs.forget()
    }
  }
  return problems
}

async function plan(open: OpenDatabase, sources: TableSource[]): Promise<Work> {
  const described = await Promise.all(sources.map(source => source.describe()))
  return planWork(
    open,
    described.flatMap(({ catalog, descriptions }) => descriptions.map(description => ({ catalog, description }))),
  )
}
