import type { OpenDatabase } from '../databases.ts'
import { Builder } from './builder.ts'
import type { Change } from './changes.ts'
import { readProgress } from './state.ts'
import type { Work } from './work.ts'

const PROGRESS_EVERY_MS = 5000

/** Makes the changes, on up to `jobs` tables at a time. A failure ends its stage: what has begun is finished first. */
export async function carryOut(
  { stages }: Work,
  { connection, database }: OpenDatabase,
  jobs: number,
  report: (line: string) => void,
): Promise<void> {
  const labels = new Set(stages.flat(2).map(change => change.label))
  const begun = new Set<string>()
  const apply = async (builder: Builder, change: Change): Promise<void> => {
    const { label, builds } = change
    if (!begun.has(label)) report(`[${begun.add(label).size}/${labels.size}] ${label}`)
    const timer = setInterval(async () => {
      // Progress that cannot be read is no reason to stop building.
      const progress = builds ? await readProgress(database, builds).catch(() => undefined) : undefined
      report(`  ${label}: ${progress ?? 'working'}`)
    }, PROGRESS_EVERY_MS)
    await builder.apply(change).finally(() => clearInterval(timer))
  }

  for (const stage of stages) {
    const left = stage.filter(changes => changes.length > 0)
    const outcomes = await Promise.allSettled(left.slice(0, jobs).map(async () => {
      const builder = await Builder.connect(connection)
      try {
        while (left.length > 0) for (const change of left.shift() ?? []) await apply(builder, change)
      } finally {
        await builder.close()
      }
    }))
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
  }
}
