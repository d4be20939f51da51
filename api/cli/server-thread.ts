// V8 lets garbage grow to four times the live data unless the heap's limit is low, and a program can set that limit only
// for a thread. So `serve` runs in one, which saves a third of its memory.
import { once } from 'node:events'
import { parentPort, Worker } from 'node:worker_threads'

/** Node's own flags, such as `--max-old-space-size`, win over these. */
const HEAP_LIMITS = { maxOldGenerationSizeMb: 1024, maxYoungGenerationSizeMb: 24 }

/** Runs this same command line there. Resolves to its exit code. */
export async function runInThread(): Promise<number> {
  const [, program = '', ...argv] = process.argv
  const worker = new Worker(program, { argv, resourceLimits: HEAP_LIMITS })
  void stopSignal().then(() => worker.postMessage('stop'))
  const [code] = await once(worker, 'exit')
  return code
}

/** Resolves on SIGINT or SIGTERM, which a thread hears of only from its parent. */
export async function stopSignal(): Promise<void> {
  if (parentPort) await once(parentPort, 'message')
  // The listeners stay: under npm, one Ctrl+C arrives twice.
  else await new Promise(resolve => process.on('SIGINT', resolve).on('SIGTERM', resolve))
}
