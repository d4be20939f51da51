import type { LitElement, ReactiveController } from 'lit'
import { toggleEvent } from '../events.ts'

interface ModalHost extends LitElement {
  open: boolean
}

/** Keeps the host's `<dialog>` in step with its `open`, and the page behind it still. */
export class ModalController implements ReactiveController {
  /** The `color-scheme` to use when the host has no theme; empty to inherit the page's. */
  pageScheme = ''

  readonly #host: ModalHost
  /** Set while the dialog is shown. */
  #unlockScroll?: () => void
  #pressedBackdrop = false

  constructor(host: ModalHost) {
    this.#host = host
    host.addController(this)
  }

  /** For the dialog's `style`. A phone's keyboard covers the layout viewport, and only the visual one tells. */
  get style(): string {
    return `--_top:${visualViewport?.offsetTop}px;--_height:${visualViewport?.height}px`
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
    if (!this.#host.open || this.#unlockScroll) return
    const declared = document.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content
    this.pageScheme = getComputedStyle(this.#host).colorScheme === 'normal' ? declared || 'light dark' : ''
  }

  hostUpdated(): void {
    const open = Boolean(this.#host.open) && this.#host.isConnected
    if (open === Boolean(this.#unlockScroll)) return

    const dialog = this.#host.renderRoot.querySelector('dialog')
    this.#unlockScroll?.()
    this.#unlockScroll = open ? lockScroll() : undefined
    for (const type of ['resize', 'scroll']) {
      visualViewport?.[open ? 'addEventListener' : 'removeEventListener'](type, this.#update)
    }
    if (open) dialog?.showModal()
    else dialog?.close()
    this.#host.dispatchEvent(toggleEvent(open))
  }

  readonly #update = (): void => this.#host.requestUpdate()

  readonly onMousedown = (event: MouseEvent): void => {
    this.#pressedBackdrop = event.target === event.currentTarget
    // The input keeps the focus, but for text to select and what the host has slotted in.
    const target = event.target as Element
    if (!target.closest('input,.preview,[slot]')) event.preventDefault()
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
