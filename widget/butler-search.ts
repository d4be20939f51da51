import { html, LitElement, nothing, type PropertyDeclarations, type PropertyValues, type TemplateResult } from 'lit'
import type { MatchMode } from '../api/contract/answers.ts'
import { Client, defaults } from './client.ts'
import type { ButlerSearchCommand } from './commands.ts'
import { EntryController } from './controllers/entry.ts'
import { defaultHotkey, hotkeysController } from './controllers/hotkeys.ts'
import { ModalController } from './controllers/modal.ts'
import { PreviewController } from './controllers/preview.ts'
import { defaultStorageKey, RecentsController } from './controllers/recents.ts'
import { ScrollController } from './controllers/scroll.ts'
import { SearchController } from './controllers/search.ts'
import { SelectionController } from './controllers/selection.ts'
import { SourcesController } from './controllers/sources.ts'
import { UserController } from './controllers/user.ts'
import type { ListenerMethod } from './events.ts'
import { type Connection, defaultTimeout } from './http.ts'
import { onKeydown, openTopResult } from './keyboard.ts'
import { type ButlerSearchLabels, withDefaults } from './labels.ts'
import { buildGroups } from './menu.ts'
import type { Palette } from './palette.ts'
import { requestFor } from './request.ts'
import { styles } from './styles/index.ts'
import { renderField } from './view/field.ts'
import { renderFooter } from './view/footer.ts'
import { type Group, type Highlighted, renderGroups } from './view/list.ts'
import { renderNotice } from './view/notice.ts'
import { renderPreview } from './view/preview.ts'

const defaultDebounce = 300
/** 900 px, at the usual font size. */
const roomForPreview = '(width >= 56.25em)'

/**
 * A Cmd+K palette for the butler-search API.
 *
 * @tag butler-search
 * @fires {ButlerSearchNavigateEvent} navigate - A result was chosen. Unless it is cancelled, the page goes to `detail.url`.
 * @fires {ButlerSearchToggleEvent} toggle - The palette has opened or closed.
 * @slot start - Under the invitation to type.
 * @slot empty - Under "No results found".
 * @slot footer - In the footer, after the key hints.
 * @csspart dialog - The panel.
 * @csspart input - The text field.
 * @csspart chip - The chip of a category or a filter.
 * @csspart pressed - A chip that is on.
 * @csspart list - The scrolling list.
 * @csspart heading - A group's heading.
 * @csspart option - A row.
 * @csspart active - The highlighted row.
 * @csspart subtitle - What tells a result from others of its title.
 * @csspart badge - A butler's name.
 * @csspart inactive - The tag on a result that is closed, archived or the like.
 * @csspart mark - A match.
 * @csspart notice - What is said beside or in place of the list.
 * @csspart preview - The preview pane.
 * @csspart footer - The key hints.
 * @cssprop --butler-search-accent - Matches, the highlighted row, the caret and focus rings.
 * @cssprop --butler-search-background - The panel.
 * @cssprop --butler-search-text - Text; the muted text and the lines are mixed from it.
 * @cssprop --butler-search-font - The font family.
 * @cssprop --butler-search-backdrop - What dims the page.
 * @cssprop --butler-search-radius - The panel's corners.
 * @cssprop --butler-search-width - The panel's width, where the window has room.
 * @cssprop --butler-search-height - Its greatest height.
 */
export class ButlerSearchElement extends LitElement {
  static override styles = styles

  static override properties: PropertyDeclarations = {
    endpoint: {},
    base: {},
    open: { type: Boolean, reflect: true },
    debounce: { type: Number },
    timeout: { type: Number },
    limit: { type: Number },
    categories: {},
    match: {},
    fresh: { type: Boolean },
    hotkey: {},
    placeholder: {},
    theme: {},
    storageKey: { attribute: 'storage-key' },
    credentials: {},
    tokenUrl: { attribute: 'token-url' },
    previewUnlinked: { type: Boolean, attribute: 'preview-unlinked' },
    fetch: { attribute: false },
    commands: { attribute: false },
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
  /** Milliseconds from the request to giving up. Raise it for a server whose deadline is longer. */
  timeout: number = defaultTimeout
  /** Results in each category. Without it, a list of one category loads more as it is scrolled. */
  limit?: number
  /** The categories to search, separated by commas. */
  categories?: string
  match: MatchMode = 'smart'
  /** Waits for the index to have every commit. Without it, a new row can take a second to be found. */
  fresh = false
  /** The keys that open the palette, separated by commas; empty for none. */
  hotkey: string = defaultHotkey
  placeholder?: string
  theme: 'auto' | 'light' | 'dark' = 'auto'
  /** Where localStorage keeps the recent searches; empty to keep none. A token's `sub` is added to it. */
  storageKey: string = defaultStorageKey
  credentials?: RequestCredentials
  /** A route of the host that answers `{"token": "…"}` for the signed-in user. The token is sent as a bearer token. */
  tokenUrl?: string
  /** Choosing a result that has no URL shows its preview, and does not close the palette. */
  previewUnlinked = false
  /** Replaces the global `fetch`, for instance to add a header. */
  fetch?: Connection['fetch']
  /** The host's own pages and actions. */
  commands?: ButlerSearchCommand[]
  /** Replaces any of the palette's own words. */
  labels?: Partial<ButlerSearchLabels>
  /** A CSS colour for each butler's badge, by name. */
  colors?: Record<string, string>

  declare addEventListener: ListenerMethod<AddEventListenerOptions> & HTMLElement['addEventListener']
  declare removeEventListener: ListenerMethod<EventListenerOptions> & HTMLElement['removeEventListener']

  readonly #modal = new ModalController(this)
  readonly #user = new UserController(this, {
    onKnown: () => this.#recents.adoptHostsList(),
    onDoubt: () => this.#askAgain(),
    onChange: () => {
      this.#reset()
      this.#askAgain()
    },
  })
  readonly #client = new Client(this, this.#user)
  readonly #recents: RecentsController = new RecentsController(this, this.#user)
  readonly #selection = new SelectionController(this)
  readonly #sources = new SourcesController(this, this.#client)
  readonly #preview = new PreviewController(this, this.#client)
  readonly #entry = new EntryController(this, () => this.#selection.choose())
  readonly #search = new SearchController(this, this.#client, () => {
    if (!this.#entry.erased) this.#saveQuery()
    this.#selection.reveal()
    this.#sources.retry()
  })
  readonly #scroll = new ScrollController(this, this.#search)

  readonly #palette: Palette = {
    host: this,
    entry: this.#entry,
    preview: this.#preview,
    recents: this.#recents,
    search: this.#search,
    selection: this.#selection,
    sources: this.#sources,
    labels: withDefaults({}, false),
    narrowed: { q: '', terms: [], completions: [] },
  }

  #groups: Group[] = []
  #highlighted: Highlighted = {}

  constructor() {
    super()
    this.addController(hotkeysController(this, event => onKeydown(event, this.#palette, this.#highlighted)))
  }

  /** Opens the palette and, given a query, searches for it at once. */
  show(query?: string): void {
    this.open = true
    if (typeof query === 'string') this.#entry.set({ text: query, path: [] })
  }

  /** Closes the palette and clears its input. */
  hide(): void {
    this.open = false
    // What was left after erasing has turned out to be the query.
    if (this.#entry.erased && this.#search.answer && !this.#search.loading) this.#saveQuery()
    this.#reset()
    if (this.tokenUrl) this.#forgetUser()
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (changed.has('tokenUrl')) this.#forgetUser()
    if (this.open && (changed.has('open') || changed.has('endpoint') || changed.has('tokenUrl'))) this.#sources.load()
    if (!this.open && changed.get('open')) this.hide()
    this.#palette.labels = withDefaults(this.labels, this.#sources.hasButlers)
    this.#palette.narrowed = this.#entry.narrowed(this.#sources.names)

    const request = requestFor(this.#palette.narrowed, this, this.#sources.names)
    this.#search.follow(request, this.#entry.typed ? (this.debounce ?? defaultDebounce) : 0)

    this.#groups = this.open ? buildGroups(this.#palette) : []
    const reachable = this.#groups.flatMap(({ stale, options }) => (stale ? [] : options))
    this.#selection.keys = reachable.map(({ key }) => key)
    this.#selection.preferred = reachable.find(({ passive }) => !passive)?.key
    const { active } = this.#selection
    const group = this.#groups.find(({ options }) => options.some(({ key }) => key === active))
    this.#highlighted = { group, option: group?.options.find(({ key }) => key === active) }
    if (!this.#highlighted.option?.result) this.#selection.showsRecord = false
    // While the next answer loads, the pane keeps what it has, unless another row is highlighted.
    if (!this.#search.loading || active) {
      this.#preview.follow(
        this.#hasPreview ? this.#highlighted.option?.result : undefined,
        this.#search.answer?.corrected ?? this.#palette.narrowed.q,
      )
    }
  }

  protected override updated(): void {
    if (!this.#entry.opensTopResult || this.#search.loading) return
    this.#entry.opensTopResult = false
    openTopResult(this.#palette, this.#groups)
  }

  protected override render(): TemplateResult {
    const palette = this.#palette
    const { labels } = palette
    const options = this.#groups.flatMap(group => group.options)
    const count = options.length
    const scheme = this.theme === 'light' || this.theme === 'dark' ? this.theme : this.#modal.pageScheme
    return html`
      <div class="reset" @click=${this.#modal.onSecondClick}><dialog
        part="dialog"
        class=${this.#selection.showsRecord ? 'record' : count === 1 ? 'single' : ''}
        aria-label=${labels.search}
        .style=${`color-scheme:${scheme || 'inherit'};${this.#modal.style}`}
        @mousedown=${this.#modal.onMousedown}
        @click=${this.#modal.onClick}
        @close=${this.#modal.onClose}
      >
        ${renderField(palette, count > 0)}
        <div class="body">
          <div class="results">
            <div
              role="listbox"
              part="list"
              id="list"
              tabindex="-1"
              aria-label=${labels.search}
              aria-busy=${this.#search.loading}
              ?hidden=${!count}
              @scroll=${this.#scroll.loadNearEnd}
            >${renderGroups(this.#groups, palette)}</div>
            ${renderNotice(palette, count)}
          </div>
          ${this.#hasPreview ? renderPreview(palette) : nothing}
        </div>
        ${renderFooter(
          palette,
          this.#highlighted,
          options.some(({ remove }) => remove),
        )}
      </dialog></div>
    `
  }

  get #hasPreview(): boolean {
    return (
      this.#selection.showsRecord ||
      (matchMedia(roomForPreview).matches && this.#groups.some(({ options }) => options[0]?.result))
    )
  }

  #saveQuery(): void {
    this.#recents.save(this.#entry.text.trim(), this.#entry.typed)
  }

  #reset(): void {
    this.#entry.clear()
    this.#recents.commit()
    this.#search.follow(undefined, 0)
  }

  /** Another user may have signed in by the next opening, with no page load between. */
  #forgetUser(): void {
    this.#user.forget()
    this.#sources.forget()
    this.#search.follow(undefined, 0)
  }

  #askAgain(): void {
    this.#sources.forget()
    this.#sources.load()
    this.#search.restart()
  }
}

declare global {
  interface HTMLElementTagNameMap {
    'butler-search': ButlerSearchElement
  }
}
