import type { Defer } from './workload.ts'

/** Runs `work`, and then what it has deferred, last first; also after Ctrl+C. */
export async function withCleanUp<Value>(work: (defer: Defer) => Promise<Value>): Promise<Value> {
  const undo: (() => unknown)[] = []
  const cleanUp = async (): Promise<void> => {
    for (const task of undo.splice(0)) await task()
  }
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => void cleanUp().finally(() => process.exit(130)))
  return work(task => void undo.unshift(task)).finally(cleanUp)
}
