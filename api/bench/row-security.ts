import { qualified } from '../stores/postgres/sql.ts'
import { type Contestant, latencies } from './measure.ts'
import type { Queries } from './queries.ts'
import { figure, overall } from './report.ts'
import { keyColumn, type Defer, type Workload } from './workload.ts'

/** A caller whom a policy shows one row in a hundred, beside one whom it shows all. Through the library, with no HTTP. */
export async function rowSecurity(
  { pool, tables, engine }: Workload,
  warmUp: Queries,
  queries: Queries,
  defer: Defer,
): Promise<string[][]> {
  const role = `bench_caller_${process.pid}`
  await pool.query(`CREATE ROLE ${role} IN ROLE pg_read_all_data`)
  defer(() => pool.query(`DROP OWNED BY ${role}; DROP ROLE ${role}`))
  const ids = new Map(tables.map(({ description }) => [qualified(description.table), keyColumn(description.id)]))
  for (const [table, id] of ids) {
    await pool.query(`ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY;
      CREATE POLICY few ON ${table} TO ${role} USING (hashtext(${id}::text) % 100 = 0)`)
  }

  const rows: string[][] = []
  for (const match of ['literal', 'smart']) {
    const [all, few] = [{}, { role }].map(access => ({
      name: match,
      ask: (q: string) => engine.search({ q, match }, { access }),
    })) as [Contestant, Contestant]
    await latencies([all, few], warmUp)
    const timings = await latencies([all, few], queries)
    const [unrestricted = 0, restricted = 0] = [all, few].map(caller => overall(timings.get(caller), 0.95))
    rows.push([
      `\`${match}\` p95 of a caller who sees one row in a hundred, to an unrestricted one's`,
      `${figure(restricted / unrestricted, '×')} (${figure(restricted)} to ${figure(unrestricted)} ms)`,
    ])
  }
  return rows
}
