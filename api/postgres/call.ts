/** Who a caller's statements run as, so that PostgreSQL decides what they find. */
export interface Identity {
  role?: string
  settings?: Record<string, string>
}

/** One round of a request's statements. What they have in common is remembered by this object. */
export interface Call {
  /** Stops them on the server. */
  signal: AbortSignal
  /** Default: the setting. */
  timeoutMs?: number
  identity?: Identity
}

/** Keeps one caller's entries in a cache from another's. */
export function callerKey({ identity }: Call): string {
  return JSON.stringify(identity ?? null)
}
