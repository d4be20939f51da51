import type { Session } from './source.ts'

/** What a store has read of one conversation. Times are seconds since 1970. */
export interface StoredSession {
  length: number
  /** Of its first message, and of its last. */
  first: number | null
  last: number | null
  began: number | null
  /** JSON with `createdAt`, `lastActivity` and `messageCount`. */
  figures: string | null
}

export function sessionOf({ length, first, last, began, figures }: StoredSession): Session {
  const stored: Record<string, unknown> = JSON.parse(figures ?? '{}') ?? {}
  const figure = (name: string, unit = 1): number | undefined =>
    Number.isFinite(stored[name]) ? Number(stored[name]) / unit : undefined
  const earliest = began === null || first === null ? (began ?? first) : Math.min(began, first)
  return {
    length,
    createdAt: figure('createdAt', 1000) ?? earliest,
    lastActivity: figure('lastActivity', 1000) ?? last,
    messageCount: figure('messageCount') ?? length,
  }
}
