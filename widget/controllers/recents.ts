import type { ReactiveControllerHost } from 'lit'

type Host = ReactiveControllerHost & { storageKey: string }

export const defaultStorageKey = 'butlers:recent-searches'

const maxRecents = 10

/** Recent searches, newest first: in localStorage, or in memory while that refuses them. */
export class RecentsController {
  readonly #host: Host
  /** Lists that could not be stored, by storage key. */
  readonly #unstored = new Map<string, string[]>()
  /** The query saved last since the palette opened, in lower case. */
  #draft?: string

  constructor(host: Host) {
    this.#host = host
  }

  /** Read afresh each time, since other tabs write to the same key. */
  get queries(): string[] {
    return this.#key ? (this.#unstored.get(this.#key) ?? read(this.#key)) : []
  }

  save(query: string): void {
    const saved = query.toLowerCase()
    const draft = this.#draft
    // Someone who pauses while typing "morning" did not search for "morn" as well.
    const replaced = draft && (saved.startsWith(draft) || draft.startsWith(saved)) ? [saved, draft] : [saved]
    const others = this.queries.filter(other => !replaced.includes(other.toLowerCase()))
    this.#draft = saved
    this.replace([query, ...others].slice(0, maxRecents))
  }

  replace(queries: string[]): void {
    const key = this.#key
    if (!key) return
    this.#host.requestUpdate()
    try {
      localStorage.setItem(key, JSON.stringify(queries))
      this.#unstored.delete(key)
    } catch {
      this.#unstored.set(key, queries)
    }
  }

  /** Makes the last saved query final: no later one replaces it. */
  commit(): void {
    this.#draft = undefined
  }

  get #key(): string {
    return this.#host.storageKey ?? defaultStorageKey
  }
}

function read(key: string): string[] {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(key) ?? '[]')
    if (!Array.isArray(stored)) return []
    return [...new Set(stored.filter(query => typeof query === 'string' && query.trim()))].slice(0, maxRecents)
  } catch {
    return []
  }
}
