// Times are seconds since 1970.

export interface StoredMessage {
  id: string
  time: number | null
}

/** What a store keeps about a conversation, beside its messages. */
export interface Summary {
  began: number | null
  /** JSON with `createdAt`, `lastActivity` and `messageCount`. */
  figures: string | null
}

/** The store's own figures where it has them, and otherwise those of the messages. */
export interface SessionFigures {
  createdAt: number | null
  lastActivity: number | null
  messageCount: number
}

export function figuresOf(summary: Summary | undefined, messages: StoredMessage[]): SessionFigures {
  const { began, figures } = summary ?? {}
  const stored: Record<string, unknown> = JSON.parse(figures ?? '{}') ?? {}
  const figure = (name: string, unit = 1): number | undefined =>
    Number.isFinite(stored[name]) ? Number(stored[name]) / unit : undefined
  const times = messages.flatMap(({ time }) => time ?? []).sort((a, b) => a - b)
  const starts = [began, times[0]].filter(time => typeof time === 'number')
  return {
    createdAt: figure('createdAt', 1000) ?? (starts.length > 0 ? Math.min(...starts) : null),
    lastActivity: figure('lastActivity', 1000) ?? times.at(-1) ?? null,
    messageCount: figure('messageCount') ?? messages.length,
  }
}

export function bySession(messages: (StoredMessage & { session: string })[]): Map<string, StoredMessage[]> {
  const sessions = new Map<string, StoredMessage[]>()
  for (const message of messages) {
    if (!sessions.has(message.session)) sessions.set(message.session, [])
    sessions.get(message.session)?.push(message)
  }
  return sessions
}
