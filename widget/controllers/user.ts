import type { ReactiveController, ReactiveControllerHost } from 'lit'
import type { Connection } from '../http.ts'
import { fetchToken, subjectOf } from '../token.ts'

type Host = ReactiveControllerHost & Connection & { open: boolean }

interface Listeners {
  /** A token has come. */
  onKnown(): void
  /** What is shown may not be for whoever is there now. */
  onDoubt(): void
  /** Someone else has signed in while the palette was open. */
  onChange(): void
}

/** Who is signed in, as the host's `token-url` tells. That can change with no page load, as in another tab. */
export class UserController implements ReactiveController {
  /** The token's `sub`: empty if it has none, and undefined until it has come. */
  subject?: string
  /** The user has been in another tab or window, so the page may have been made for somebody else. */
  hasBeenAway = false

  readonly #host: Host
  readonly #listeners: Listeners
  #token?: Promise<string>
  /** The last one since the palette opened. */
  #earlierSubject?: string
  #connected?: AbortController

  constructor(host: Host, listeners: Listeners) {
    this.#host = host
    this.#listeners = listeners
    host.addController(this)
  }

  hostConnected(): void {
    this.#connected = new AbortController()
    const { signal } = this.#connected
    document.addEventListener('visibilitychange', () => this.#onVisibilityChange(), { signal })
    addEventListener('blur', () => (this.hasBeenAway = true), { signal })
    addEventListener('focus', () => this.#onFocus(), { signal })
  }

  hostDisconnected(): void {
    this.#connected?.abort()
  }

  /** Requests share one fetch, also those that the API has `refused` the same token. */
  token(refused?: Promise<string>): Promise<string> {
    if (this.#token && this.#token !== refused) return this.#token
    const token = (this.#token = fetchToken(this.#host))
    token.then(
      text => token === this.#token && this.#identify(subjectOf(text)),
      () => token === this.#token && this.#drop(),
    )
    return token
  }

  forget(): void {
    this.#token = this.subject = undefined
    if (!this.#host.open) this.#earlierSubject = undefined
  }

  #identify(subject: string): void {
    const isAnother = (this.#earlierSubject ?? subject) !== subject
    this.subject = this.#earlierSubject = subject
    if (isAnother) this.#listeners.onChange()
    this.#listeners.onKnown()
    this.#host.requestUpdate()
  }

  #drop(): void {
    const wasKnown = this.subject !== undefined
    this.#token = this.subject = undefined
    if (wasKnown) this.#listeners.onDoubt()
  }

  #onVisibilityChange(): void {
    this.hasBeenAway = true
    if (document.hidden || !this.#host.open || !this.#host.tokenUrl) return
    this.#token = this.subject = undefined
    this.#listeners.onDoubt()
  }

  /** A window beside another never went out of view. Its rows stay meanwhile: the click that focused it may be on one. */
  #onFocus(): void {
    if (this.subject !== undefined) void this.token(this.#token)
  }
}
