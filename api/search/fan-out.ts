import { setMaxListeners } from 'node:events'
import { messageOf, SourceError } from '../errors.ts'
import type { Call } from '../postgres/call.ts'

export type Outcome<Item, Value> = { item: Item; value: Value } | { item: Item; failure: SourceError }

/**
 * Asks all at once and waits no longer than the deadline. The signal that each gets fires at the deadline,
 * or when the caller's does; in that case the whole call rejects.
 */
export async function fanOut<Item, Value>(
  items: Item[],
  ask: (item: Item, call: Call) => Promise<Value>,
  waitMs: number,
  { signal: caller, identity, timeoutMs = waitMs }: Partial<Call> = {},
): Promise<Outcome<Item, Value>[]> {
  caller?.throwIfAborted()
  const controller = new AbortController()
  const { signal } = controller
  const call = { signal, identity, timeoutMs }
  setMaxListeners(0, signal)
  const stopped = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
  const stop = (): void => controller.abort(new SourceError('timeout', `no answer within ${timeoutMs} ms`))
  const timer = setTimeout(stop, waitMs)
  caller?.addEventListener('abort', stop)

  const outcomes = await Promise.all(
    items.map(item =>
      Promise.race([ask(item, call), stopped]).then(
        value => ({ item, value }),
        (error: unknown) => ({ item, failure: toFailure(error) }),
      ),
    ),
  )
  clearTimeout(timer)
  caller?.removeEventListener('abort', stop)
  // A source that failed in one of its statements may have another still running.
  if (outcomes.some(outcome => 'failure' in outcome)) stop()
  caller?.throwIfAborted()
  return outcomes
}

function toFailure(error: unknown): SourceError {
  return error instanceof SourceError ? error : new SourceError('error', messageOf(error))
}
