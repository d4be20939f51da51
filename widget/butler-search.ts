import { html, LitElement, nothing, type PropertyDeclarations, type PropertyValues, type TemplateResult } from 'lit'
import type { MatchMode, SearchResult } from '../api/contract.ts'
import { type Connection, defaults, fetchAnswer } from './client.ts'
import { defaultHotkey, HotkeysController } from './controllers/hotkeys.ts'
import { ModalController } from './controllers/modal.ts'
import { defaultStorageKey, RecentsController } from './controllers/recents.ts'
import { SearchController } from './controllers/search.ts'
import { SelectionController } from './controllers/selection.ts'
import { SourcesController } from './controllers/sources.ts'
import { type ListenerMethod, navigateEvent } from './events.ts'
import { isChord, isComposing } from './keys.ts'
import { type ButlerSearchLabels, withDefaults } from './labels.ts'
import { followable, opensElsewhere, withBase } from './link.ts'
import { dialogStyles } from './styles/dialog.ts'
import { listStyles } from './styles/list.ts'
import { noticeStyles } from './styles/notice.ts'
import { icon } from './view/icons.ts'
import { type Group, type Option, renderGroups } from './view/list.ts'
import { renderNotice } from './view/notice.ts'
import { recentRow, resultRow } from './view/rows.ts'

const defaultDebounce = 300

/** The properties that change what a search finds. */
const requestProperties = ['endpoint', 'limit', 'categories', 'match'] as const

/**
 * A Cmd+K palette for the butler-search API.
 *
 * @fires navigate - A result was chosen. Unless it is cancelled, the page goes to `detail.url`.
 * @fires toggle - The palette has opened or closed.
 * @cssprop --butler-search-accent - Matches, the caret and focus rings.
 * @cssprop --butler-search-background - The panel.
 * @cssprop --butler-search-text - Text; the muted text and the lines are mixed from it.
 * @cssprop --butler-search-font - The font family.
 */
export class ButlerSearchElement extends LitElement {
  static override styles = [dialogStyles, listStyles, noticeStyles]

  static override properties: PropertyDeclarations = {
    endpoint: {},
    base: {},
    open: { type: Boolean, reflect: true },
    debounce: { type: Number },
    limit: { type: Number },
    categories: {},
    match: {},
    hotkey: {},
    placeholder: {},
    theme: {},
    storageKey: { attribute: 'storage-key' },
    credentials: {},
    fetch: { attribute: false },
    labels: { attribute: false },
    colors: { attribute: false },
  }

  /** The URL of the search route. */
  endpoint: string = defaults.endpoint
  /** Goes before a result's relative URL, for a router's basename. */
  base?: string
  open = false
  /** Milliseconds from the last keystroke to the request. */
  debounce: number = defaultDebounce
  /** Results in each category. */
  limit?: number
  /** The categories to search, separated by commas. */
  categories?: string
  match: MatchMode = 'smart'
  /** The keys that open the palette, separated by commas; empty for none. */
  hotkey: string = defaultHotkey
  placeholder?: string
  theme: 'auto' | 'light' | 'dark' = 'auto'
  /** Where localStorage keeps the recent searches; empty to keep none. */
  storageKey: string = defaultStorageKey
  credentials?: RequestCredentials
  /** Replaces the global `fetch`, for instance to add a header. */
  fetch?: Connection['fetch']
  labels?: Partial<ButlerSearchLabels>
  /** A CSS colour for each butler's badge, by name. */
  colors?: Record<string, string>

  declare addEventListener: ListenerMethod<AddEventListenerOptions> & HTMLElement['addEventListener']
  declare removeEventListener: ListenerMethod<EventListenerOptions> & HTMLElement['removeEventListener']

  #text = ''
  #groups: Group[] = []
  readonly #modal = new ModalController(this)
  readonly #recents = new RecentsController(this)
  readonly #selection = new SelectionController(this)
  readonly #sources = new SourcesController(this)
  readonly #search = new SearchController(this, {
    send: (q, signal) =>
      fetchAnswer(this, { q, limit: this.limit, categories: this.categories, match: this.match ?? 'smart' }, signal),
    onAnswer: (query) => {
      this.#recents.save(query)
      this.#selection.reset()
    },
  })

  constructor() {
    super()
    this.addController(new HotkeysController(this, (event) => this.#onKeydown(event)))
  }

  /** Opens the palette and, given a query, searches for it at once. */
  show(query?: string): void {
    this.open = true
    if (typeof query === 'string') this.#setText(query, 0)
  }

  /** Closes the palette and clears its input. */
  hide(): void {
    this.open = false
    this.#setText('', 0)
    this.#recents.commit()
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (this.open) {
      if (changed.has('open') || changed.has('endpoint')) this.#sources.load()
      if (this.hasUpdated && requestProperties.some((name) => changed.has(name))) this.#search.run(this.#text)
    } else if (changed.get('open')) {
      this.hide()
    }

    this.#groups = !this.open ? [] : this.#search.query ? this.#resultGroups() : this.#recentGroups()
    // Rows that are left from an earlier query cannot be reached by keyboard.
    this.#selection.keys = this.#search.loading ? [] : this.#options.map(({ key }) => key)
  }

  protected override render(): TemplateResult {
    const labels = withDefaults(this.labels)
    const count = this.#options.length
    const scheme = this.theme === 'light' || this.theme === 'dark' ? this.theme : this.#modal.pageScheme
    return html`
      <dialog
        aria-label=${labels.search}
        .style=${`color-scheme:${scheme || 'inherit'}`}
        @mousedown=${this.#modal.onMousedown}
        @click=${this.#modal.onClick}
        @close=${this.#modal.onClose}
      >
        <div class="field">
          ${icon('search')}
          <input
            role="combobox"
            aria-label=${labels.search}
            aria-autocomplete="list"
            aria-controls="list"
            aria-expanded=${count > 0}
            aria-activedescendant=${this.#selection.active ?? nothing}
            placeholder=${this.placeholder ?? labels.search}
            dir="auto"
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            enterkeyhint="search"
            .value=${this.#text}
            @input=${() => this.#setText(this.#input.value, this.debounce ?? defaultDebounce)}
          >
          <button class="close" @click=${this.hide}>${labels.close}<kbd aria-hidden="true">esc</kbd></button>
        </div>
        <div class="results">
          <div
            role="listbox"
            id="list"
            tabindex="-1"
            aria-label=${labels.search}
            aria-busy=${this.#search.loading}
            ?hidden=${!count}
          >${renderGroups(this.#groups, this.#selection)}</div>
          ${renderNotice({ search: this.#search, sources: this.#sources, labels, count, retry: () => this.#retry() })}
        </div>
        <div class="hints" aria-hidden="true" ?hidden=${!count}>
          <span><kbd>↑</kbd><kbd>↓</kbd>${labels.move}</span>
          <span><kbd>↵</kbd>${labels.select}</span>
        </div>
      </dialog>
    `
  }

  get #input(): HTMLInputElement {
    return this.renderRoot.querySelector('input')!
  }

  get #options(): Option[] {
    return this.#groups.flatMap(({ options }) => options)
  }

  #recentGroups(): Group[] {
    const options = this.#recents.queries.map((query, index): Option => ({
      key: `recent-${index}`,
      content: recentRow(query),
      choose: () => this.#setText(query, 0),
    }))
    return options.length ? [{ label: withDefaults(this.labels).recent, options }] : []
  }

  #resultGroups(): Group[] {
    const { results = {}, query = '' } = this.#search.answer ?? {}
    return this.#sources.sort(Object.keys(results)).map((name): Group => ({
      ...this.#sources.describe(name),
      options: (results[name] ?? []).map((result, index) =>
        this.#resultOption(`result-${encodeURIComponent(name)}-${index}`, result, query)),
    })).filter(({ options }) => options.length)
  }

  #resultOption(key: string, result: SearchResult, query: string): Option {
    const url = followable(result.url)
    const href = url ? withBase(url, this.base) : undefined
    const choose = (click: MouseEvent): void => {
      this.#recents.save(query)
      if (href && opensElsewhere(click)) return
      click.preventDefault()
      if (this.dispatchEvent(navigateEvent({ url, result })) && href) location.assign(href)
      this.hide()
    }
    return { key, href, choose, content: resultRow(result, this.colors) }
  }

  #setText(text: string, delay: number): void {
    this.#text = text
    this.requestUpdate()
    if (text.trim() === this.#search.query) return
    this.#search.run(text, delay)
    this.#selection.reset()
  }

  #retry(): void {
    // The button is about to go, and would take the focus with it.
    this.#input.focus()
    this.#sources.load()
    this.#search.runNow()
  }

  #onKeydown(event: KeyboardEvent): void {
    if (isComposing(event)) return
    const { key } = event
    const inInput = this.shadowRoot?.activeElement === this.#input && !isChord(event) && !event.shiftKey

    if (key === 'Escape') this.hide()
    else if (inInput && key === 'ArrowDown') this.#selection.move(1)
    else if (inInput && key === 'ArrowUp') this.#selection.move(-1)
    else if (inInput && key === 'Enter') this.#onEnter(event)
    else return
    event.preventDefault()
  }

  #onEnter({ repeat }: KeyboardEvent): void {
    // A held Enter would run a recent search and then open its first result.
    if (repeat) return
    // The rows on screen may be a moment behind the text.
    const row = this.#search.loading ? null : this.#selection.activeElement
    if (row) row.click()
    else this.#search.runNow()
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'butler-search': ButlerSearchElement
  }
}
