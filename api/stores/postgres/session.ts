import { randomUUID } from 'node:crypto'
import type pg from 'pg'
import type { SourceError } from '../../core/errors.ts'
import { cancelStatement } from './cancel.ts'
import type { Link } from './connect.ts'
import { toSourceError } from './failure.ts'
import type { Statement } from './sql.ts'

export interface Outcome<Row> {
  /** The rows of each statement, up to the first that failed. */
  results: Row[][]
  failure?: SourceError
}

/** Each plan that is kept takes some of the server's memory. */
const MOST_PREPARED = 100
const FEW_PREPARED = 40

/** What each connection has prepared. The prefix is for PGlite, where connections share a session. */
const prepared = new WeakMap<Link, { prefix: string; names: Set<string> }>()

/**
 * Sends statements in one round trip, and cancels them if the signal fires. A connection that is not fit for more has
 * its socket destroyed; if that is because the server answers nothing, `onSilence` is called.
 */
export async function send<Row>(
  link: Link,
  statements: Statement[],
  signal: AbortSignal,
  onSilence: () => void,
): Promise<Outcome<Row>> {
  const { client, socket } = link
  socket.cork()
  const pending = statements.map(({ text, values, name, givesWay, rowMode }) =>
    client.query({ text, values, rowMode, name: name && preparedName(link, name, givesWay) } as pg.QueryConfig),
  )
  const settled = Promise.allSettled(pending)
  socket.uncork()

  let cancelled: Promise<void> | undefined
  const cancel = (): void => {
    cancelled = cancelStatement(client, settled).then(stopped => {
      if (stopped) return
      socket.destroy()
      onSilence()
    })
  }
  signal.addEventListener('abort', cancel)
  const outcome: Outcome<Row> = { results: [] }
  try {
    for (const [at, answer] of pending.entries()) {
      const { rows } = await answer
      outcome.results.push(rows)
      statements[at]?.onRows?.(rows)
    }
  } catch (error) {
    outcome.failure = toSourceError(error)
  }
  await settled
  signal.removeEventListener('abort', cancel)
  await cancelled
  if (outcome.failure?.reason === 'unreachable') socket.destroy()
  return outcome
}

/** Through a pooler nothing is prepared, since the next transaction may be on another connection. */
function preparedName(link: Link, name: string, givesWay = false): string | undefined {
  if (!link.isDirect) return undefined
  const own = prepared.get(link) ?? { prefix: randomUUID().slice(0, 8), names: new Set<string>() }
  prepared.set(link, own)
  if (own.names.size < (givesWay ? FEW_PREPARED : MOST_PREPARED)) own.names.add(name)
  return own.names.has(name) ? `${own.prefix} ${name}` : undefined
}
