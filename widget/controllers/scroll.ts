import type { LitElement, ReactiveController } from 'lit'
import type { SearchController } from './search.ts'

/** Loads more as the end of the list comes near, and brings a chip that has just come on into view. */
export class ScrollController implements ReactiveController {
  readonly #host: LitElement
  readonly #search: SearchController
  #pressed: (string | null)[] = []

  constructor(host: LitElement, search: SearchController) {
    this.#host = host
    this.#search = search
    host.addController(this)
  }

  hostUpdated(): void {
    this.loadNearEnd()
    const pressed = [...this.#host.renderRoot.querySelectorAll('[aria-pressed=true]')]
    const added = pressed.findLast(chip => !this.#pressed.includes(chip.textContent))
    added?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
    this.#pressed = pressed.map(chip => chip.textContent)
  }

  readonly loadNearEnd = (): void => {
    const category = this.#search.endlessCategory
    if (!category) return
    const { scrollHeight, scrollTop, clientHeight } = this.#host.renderRoot.querySelector('#list')!
    const below = scrollHeight - scrollTop - clientHeight
    if (below < clientHeight) void this.#search.showMore(category)
  }
}
