import type { ReactiveController, ReactiveControllerHost } from 'lit'
import type { UserController } from './user.ts'

type Host = ReactiveControllerHost & { storageKey: string; tokenUrl?: string }

export const defaultStorageKey = 'butlers:recent-searches'

const maxRecents = 10
/** A query that has stood for longer has been read, and is no slip. */
const atOnceMilliseconds = 5000

/** Recent searches, newest first: in localStorage, or in memory while that refuses them. */
export class RecentsController implements ReactiveController {
  readonly #host: Host
  readonly #user: UserController
  /** Lists that could not be stored, by storage key. */
  readonly #unstored = new Map<string, string[]>()
  /** A query that was saved only because the user paused, in lower case. The next one may take its place. */
  #draft?: { query: string; savedAt: number }

  constructor(host: Host, user: UserController) {
    this.#host = host
    this.#user = user
    host.addController(this)
  }

  /** Read afresh each time, since other tabs write to the same key. */
  get queries(): string[] {
    return this.#key ? (this.#unstored.get(this.#key) ?? read(this.#key)) : []
  }

  hostConnected(): void {
    addEventListener('storage', this.#update)
  }

  hostDisconnected(): void {
    removeEventListener('storage', this.#update)
  }

  /** `typed` says that it came from the keyboard, and so may fix a slip in the one before. */
  save(query: string, typed: boolean): void {
    if (!query) return
    const saved = query.toLowerCase()
    const replaced = this.#isReplacedBy(saved, typed) ? this.#draft?.query : undefined
    const kept = this.queries.filter(other => other.toLowerCase() !== replaced)
    const others = kept.filter(other => other.toLowerCase() !== saved)
    const wasSavedEarlier = others.length < kept.length
    this.#draft = wasSavedEarlier ? undefined : { query: saved, savedAt: Date.now() }
    this.#store([query, ...others].slice(0, maxRecents))
  }

  /** Makes the last saved query final: no later one replaces it. */
  commit(): void {
    this.#draft = undefined
  }

  remove(query: string): void {
    this.#store(this.queries.filter(other => other !== query))
  }

  clear(): void {
    this.#store([])
  }

  /**
   * Makes a list under the host's own key that of the token's `sub`. The host chose the key for the user who loaded the
   * page, so this needs that user to be there still, or the key to end in the `sub`.
   */
  adoptHostsList(): void {
    const { subject, hasBeenAway } = this.#user
    const key = this.#hostsKey
    if (!subject || !key) return
    const isNamed = key.endsWith(subject) && !/[a-z\d]/i.test(key.at(-subject.length - 1) ?? '')
    const listed = isNamed || !hasBeenAway ? read(key) : []
    if (!listed.length) return
    this.#store([...new Set([...this.queries, ...listed])].slice(0, maxRecents))
    if (!this.#unstored.has(this.#key)) localStorage.removeItem(key)
  }

  #isReplacedBy(query: string, typed: boolean): boolean {
    if (!this.#draft) return false
    const { query: draft, savedAt } = this.#draft
    // Someone who pauses while typing "morning" did not search for "morn" as well.
    if (query.startsWith(draft)) return true
    if (Date.now() - savedAt > atOnceMilliseconds) return false
    if (!typed && !draft.startsWith(query)) return false
    return isSlip(draft, query) || isSlip(draft, query.slice(0, draft.length))
  }

  #store(queries: string[]): void {
    const key = this.#key
    if (!key) return
    this.#update()
    try {
      localStorage.setItem(key, JSON.stringify(queries))
      this.#unstored.delete(key)
    } catch {
      this.#unstored.set(key, queries)
    }
  }

  /** Empty while there is no telling whose searches they are. */
  get #key(): string {
    const key = this.#host.storageKey ?? defaultStorageKey
    if (!key || !this.#host.tokenUrl) return key
    const { subject } = this.#user
    if (subject === undefined) return ''
    return subject ? `${key}:sub:${subject}` : this.#hostsKey
  }

  /** Empty for the default, which all users of the browser share. */
  get #hostsKey(): string {
    const { storageKey } = this.#host
    return storageKey && storageKey !== defaultStorageKey ? storageKey : ''
  }

  readonly #update = (): void => this.#host.requestUpdate()
}

/** Whether two texts differ in one place only, by up to two letters. Another number is another search. */
function isSlip(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length)
  let start = 0
  while (start < shorter && a[start] === b[start]) start++
  let end = 0
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++
  return start + end >= 3 && [a, b].every(text => /^\D{0,2}$/.test(text.slice(start, text.length - end)))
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
