import { qualified } from '../stores/postgres/sql.ts'
import { type Contestant, latencies } from './measure.ts'
import { underCommits } from './commits.ts'
import type { QuerySets } from './queries.ts'
import { figure, overall } from './report.ts'
import { keyColumn, type Defer, type Workload } from './workload.ts'

/** One row in so many is shown to each caller. */
const SHARES = [100, 8]

/** Callers whom a policy shows some of the rows, beside one whom it shows all. Through the library, with no HTTP. */
export async function rowSecurity(workload: Workload, sets: QuerySets, defer: Defer): Promise<string[][]> {
  const { pool, tables, engine } = workload
  const role = `bench_caller_${process.pid}`
  await pool.query(`CREATE ROLE ${role} IN ROLE pg_read_all_data`)
  defer(() => pool.query(`DROP OWNED BY ${role}; DROP ROLE ${role}`))
  const ids = new Map(tables.map(({ description }) => [qualified(description.table), keyColumn(description.id)]))
  for (const [table, id] of ids) {
    await pool.query(`ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY;
      CREATE POLICY few ON ${table} TO ${role} USING (hashtext(${id}::text) % current_setting('bench.share')::int = 0)`)
  }

  await engine.openIndexes()
  const ways = [
    { name: '`literal`', parameters: { match: 'literal' }, commits: false },
    { name: '`smart`', parameters: { match: 'smart' }, commits: false },
    { name: '`smart` with `fresh=false`, under commits', parameters: { match: 'smart', fresh: false }, commits: true },
    { name: '`smart`, exact, under commits', parameters: { match: 'smart' }, commits: true },
  ]
  const rows: string[][] = []
  for (const { name, parameters, commits } of ways) {
    const p95s: number[] = []
    // One after the other, since one caller's search would bring the index up to date for the next.
    for (const access of [{}, ...SHARES.map(share => ({ role, settings: { 'bench.share': String(share) } }))]) {
      const caller: Contestant = { name, ask: q => engine.search({ q, ...parameters }, { access }) }
      const measure = async (): Promise<void> => {
        await latencies([caller], sets.warmUp)
        p95s.push(overall((await latencies([caller], sets.measured)).get(caller), 0.95))
      }
      await (commits ? underCommits(workload, measure) : measure())
    }
    const [all = 0, ...others] = p95s
    rows.push([name, figure(all, ' ms'), ...others.map(own => figure(own / all, '×'))])
  }
  return rows
}

export const ROW_SECURITY_HEADER = ['Row-level security, p95', 'All rows', ...SHARES.map(share => `One in ${share}`)]
