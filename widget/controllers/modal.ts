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

  hostConnected(): void {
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
    if (open) dialog?.showModal()
    else dialog?.close()
    this.#host.dispatchEvent(toggleEvent(open))
  }

  readonly onMousedown = (event: MouseEvent): void => {
    this.#pressedBackdrop = event.target === event.currentTarget
    // Wherever the user clicks, the input keeps the focus.
    if (!(event.target instanceof HTMLInputElement)) event.preventDefault()
  }

  /** A drag that starts in the input and ends outside is also a click on the dialog, and must not close it. */
  readonly onClick = (event: MouseEvent): void => {
    if (this.#pressedBackdrop && event.target === event.currentTarget) this.#host.open = false
  }

  /** The browser closes dialogs too, as for Android's back gesture. The event is late: it may have opened again. */
  readonly onClose = (event: Event): void => {
    this.#host.open = (event.target as HTMLDialogElement).open
  }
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
    document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet)
  }
}
