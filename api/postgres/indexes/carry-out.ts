import { setTimeout as sleep } from 'node:timers/promises'
import pLimit from 'p-limit'
import type { OpenDatabase } from '../databases.ts'
import { Builder } from './builder.ts'
import type { Change } from './changes.ts'
import { readProgress } from './state.ts'
import type { Work } from './work.ts'

const LOOK_EVERY_MS = 250
const LOOKS_PER_REPORT = 20
/** A finished build waits for all that started before it. It keeps its connection then, but gives up its turn. */
const CONNECTIONS_PER_JOB = 4
const FINISHED = 'waiting for old snapshots'

/** Makes the changes, `jobs` at a time. A failure ends the work after its stage. */
export async function carryOut(
  { stages }: Work,
  { connection, database }: OpenDatabase,
  jobs: number,
  report: (line: string) => void,
): Promise<void> {
  const labels = new Set(stages.flat(2).map(change => change.label))
  const begun = new Set<string>()
  const inTurn = pLimit(jobs)

  const apply = async (builder: Builder, change: Change): Promise<void> => {
    const { label, builds } = change
    let applied: Promise<void> | undefined
    const watch = async (until?: string): Promise<void> => {
      for (let looks = 1; await Promise.race([applied?.then(() => false), sleep(LOOK_EVERY_MS, true)]); looks++) {
        // Progress that cannot be read is no reason to stop building.
        const progress = builds ? await readProgress(database, builds).catch(() => undefined) : undefined
        if (until && progress === until) return
        if (looks % LOOKS_PER_REPORT === 0) report(`  ${label}: ${progress ?? 'working'}`)
      }
    }
    await inTurn(() => {
      if (!begun.has(label)) report(`[${begun.add(label).size}/${labels.size}] ${label}`)
      applied = builder.apply(change)
      return watch(FINISHED)
    })
    await watch()
  }

  for (const stage of stages) {
    const left = stage.filter(changes => changes.length > 0)
    const outcomes = await Promise.allSettled(
      left.slice(0, jobs === 1 ? 1 : jobs * CONNECTIONS_PER_JOB).map(async () => {
        const builder = await Builder.connect(connection)
        try {
          while (left.length > 0) for (const change of left.shift() ?? []) await apply(builder, change)
        } finally {
          await builder.close()
        }
      }),
    )
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
  }
}
