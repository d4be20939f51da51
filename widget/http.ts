import type { ErrorResponse } from '../api/contract/answers.ts'

export const defaultTimeout = 10_000

/** How to reach the API. */
export interface Connection {
  endpoint?: string
  credentials?: RequestCredentials
  tokenUrl?: string
  timeout?: number
  fetch?: (url: string, init: RequestInit) => Promise<Response>
}

/** A 4xx answer. Its message is meant for the user, unlike that of any other failure. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message?: string,
  ) {
    super(message)
  }

  /** Asking again can help with a login that had run out, a request that was slow to arrive, or one too many. */
  get canRetry(): boolean {
    return [401, 408, 429].includes(this.status)
  }
}

/** Gives up after the timeout, also when the host's own `fetch` pays no heed to its signal. */
export function readJson<Body>(
  { timeout, fetch: send }: Connection,
  url: URL,
  init: RequestInit,
): Promise<Partial<Body>> {
  const late = new AbortController()
  const timer = setTimeout(() => late.abort(), timeout || defaultTimeout)
  const signal = AbortSignal.any([init.signal ?? late.signal, late.signal])
  const read = async (): Promise<Partial<Body>> => {
    signal.throwIfAborted()
    const response = await (send ?? fetch)(url.href, { ...init, signal })
    if (response.ok) return response.json()
    if (response.status >= 500) throw new Error()
    // A proxy refuses in words of its own.
    const body: Partial<ErrorResponse> | undefined = await response.json().catch(() => undefined)
    throw new Refusal(response.status, body?.error?.message)
  }
  return new Promise<Partial<Body>>((resolve, reject) => {
    signal.addEventListener('abort', reject)
    read().then(resolve, reject)
  }).finally(() => clearTimeout(timer))
}

/** Whether the server lacks the route, as an older one or Butlers' own API may. */
export function isMissingRoute(error: unknown): boolean {
  return error instanceof Refusal && error.status === 404
}
