import type { LitElement, ReactiveController } from 'lit'

/** Which option of a list is highlighted. It goes by key, so the highlight survives a change of order. */
export class SelectionController implements ReactiveController {
  /** The options that can be highlighted, in display order. The host sets them before it renders. */
  keys: string[] = []
  /** The one that is highlighted until the user moves to another. */
  preferred?: string
  /** The highlighted result's preview stands in place of the list, until the next `choose`. */
  showsRecord = false

  readonly #host: LitElement
  #chosen?: string
  #pointer?: string
  #needsScroll = false

  constructor(host: LitElement) {
    this.#host = host
    host.addController(this)
  }

  get active(): string | undefined {
    return this.keys.find(key => key === this.#chosen) ?? this.preferred
  }

  get activeElement(): HTMLElement | null {
    return this.#host.renderRoot.querySelector('[aria-selected=true]')
  }

  /** Highlights an option, by default the preferred one, and brings it into view. */
  choose(key?: string, scroll = true): void {
    this.#chosen = key
    this.#needsScroll = scroll
    this.showsRecord = false
    this.#host.requestUpdate()
  }

  showRecord(key: string): void {
    this.choose(key)
    this.showsRecord = true
  }

  /** Keeps the highlight where it is, and brings it into view. */
  reveal(): void {
    this.choose(this.#chosen)
  }

  /** Moves down (1) or up (-1), and around at either end. */
  move(step: 1 | -1): void {
    const next = this.active ? this.keys.indexOf(this.active) + step : Math.min(step, 0)
    this.choose(this.keys.at(next % this.keys.length))
  }

  /** Follows the pointer, but only if it moved: Safari also reports a resting one when the list scrolls under it. */
  hover(key: string, { clientX, clientY }: PointerEvent): void {
    const pointer = `${clientX},${clientY}`
    if (pointer !== this.#pointer && key !== this.active && this.keys.includes(key)) this.choose(key, false)
    this.#pointer = pointer
  }

  hostUpdated(): void {
    if (this.#needsScroll) {
      // With the focus, the record is read out and scrolls by keyboard, and a phone's keyboard makes way.
      if (this.showsRecord) this.#host.renderRoot.querySelector<HTMLElement>('.preview')?.focus()
      else this.activeElement?.scrollIntoView({ block: 'nearest' })
    }
    this.#needsScroll = false
  }
}
