import type { LitElement, ReactiveController } from 'lit'
import { rememberCaret } from '../caret.ts'
import { toggleEvent } from '../events.ts'
import { ignoreRepeats, swallow } from '../repeats.ts'

interface ModalHost extends LitElement {
  open: boolean
}

/** Where the pointer works as on any page: in text to select, and in what the host has slotted in. */
const ordinaryContent = 'input,.preview,[slot]'

/** Keeps the host's `<dialog>` in step with its `open`, and the page behind it still. */
export class ModalController implements ReactiveController {
  /** The `color-scheme` to use when the host has no theme; empty to inherit the page's. */
  pageScheme = ''

  readonly #host: ModalHost
  /** Set while the dialog is shown: it undoes what showing it did. */
  #dismiss?: () => void
  #pressedBackdrop = false

  constructor(host: ModalHost) {
    this.#host = host
    host.addController(this)
  }

  /**
   * For the dialog's `style`: the part of the page that is in view. A phone's keyboard covers the layout viewport, and
   * a wide table stretches it.
   */
  get style(): string {
    const { offsetTop = 0, offsetLeft = 0, width = innerWidth, height = innerHeight, scale = 1 } = visualViewport ?? {}
    // A page that is zoomed out to fit that table must not take the palette with it.
    const shrunk = Math.min(scale, 1)
    return `--_top:${offsetTop}px;--_left:${offsetLeft}px;--_width:${width * shrunk}px;--_height:${height * shrunk}px;--_scale:${1 / shrunk}`
  }

  hostConnected(): void {
    // A modal of the page's would take these for a click, a scroll or a focus outside itself.
    for (const type of ['pointerdown', 'wheel', 'touchmove', 'focusin']) {
      this.#host.addEventListener(type, stopPropagation, { passive: true })
    }
    // It may have been told to open while it was out of the document.
    this.#host.requestUpdate()
  }

  hostDisconnected(): void {
    this.#host.open = false
  }

  hostUpdate(): void {
    if (!this.#host.open || this.#dismiss) return
    const declared = document.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content
    this.pageScheme = getComputedStyle(this.#host).colorScheme === 'normal' ? declared || 'light dark' : ''
  }

  hostUpdated(): void {
    const open = Boolean(this.#host.open) && this.#host.isConnected
    if (open === Boolean(this.#dismiss)) return
    this.#dismiss?.()
    this.#dismiss = open ? this.#present() : undefined
    ignoreRepeats({ hasOpened: open })
    this.#host.dispatchEvent(toggleEvent(open))
  }

  #present(): () => void {
    const dialog = this.#host.renderRoot.querySelector('dialog')
    const restoreCaret = rememberCaret()
    const unlockScroll = lockScroll()
    const listeners = new AbortController()
    const { signal } = listeners
    for (const type of ['resize', 'scroll']) visualViewport?.addEventListener(type, this.#update, { signal })
    onBackOrForward(() => (this.#host.open = false), signal)
    dialog?.showModal()

    return () => {
      listeners.abort()
      unlockScroll()
      // With no element to give the focus back to, the input would keep it, and take the next key, for a frame.
      dialog?.querySelector<HTMLElement>(':focus')?.blur()
      dialog?.close()
      restoreCaret()
    }
  }

  readonly #update = (): void => this.#host.requestUpdate()

  readonly onMousedown = (event: MouseEvent): void => {
    this.#pressedBackdrop = event.target === event.currentTarget
    // The input keeps the focus.
    if (!(event.target as Element).closest(ordinaryContent)) event.preventDefault()
  }

  /** The second click of a double click is on whatever has taken the place of the first one's row or chip. */
  readonly onSecondClick = {
    capture: true,
    handleEvent(event: MouseEvent): void {
      if (event.detail > 1 && !(event.target as Element).closest(ordinaryContent)) swallow(event)
    },
  }

  /** A drag that starts in the input and ends outside is also a click on the dialog, and must not close it. */
  readonly onClick = (event: MouseEvent): void => {
    if (this.#pressedBackdrop && event.target === event.currentTarget) this.#host.open = false
    // A button may be about to go, and would take the focus with it.
    if ((event.target as Element).closest('button:not([slot],[slot] *)'))
      this.#host.renderRoot.querySelector('input')?.focus()
  }

  /** The browser closes dialogs too, as for Android's back gesture. The event is late: it may have opened again. */
  readonly onClose = (event: Event): void => {
    this.#host.open = (event.target as HTMLDialogElement).open
  }
}

function onBackOrForward(listener: () => void, signal: AbortSignal): void {
  addEventListener('pagehide', listener, { signal })
  // `popstate` also fires when the host itself sets the hash, which the Navigation API tells apart where there is one.
  const { navigation } = window as { navigation?: EventTarget & { currentEntry?: unknown } }
  if (!navigation?.currentEntry) return addEventListener('popstate', listener, { signal })
  navigation.addEventListener(
    'currententrychange',
    (event: Event & { navigationType?: string }) => event.navigationType === 'traverse' && listener(),
    { signal },
  )
}

function stopPropagation(event: Event): void {
  event.stopPropagation()
}

/** A style sheet of its own leaves inline styles to the page, whose modals save and restore them. */
function lockScroll(): () => void {
  const root = document.documentElement
  // The viewport takes its overflow from <body> unless <html> has one. Locking the other would move the page.
  const scroller = getComputedStyle(root).overflow === 'visible' ? 'body' : 'html'
  const gutter = innerWidth > root.clientWidth ? 'html{scrollbar-gutter:stable!important}' : ''
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(`${scroller}{overflow:hidden!important}${gutter}`)
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet]

  return () => {
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter(other => other !== sheet)
  }
}
