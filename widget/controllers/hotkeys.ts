import hotkeys from 'hotkeys-js'
import type { LitElement, ReactiveController } from 'lit'
import { isChord, isComposing, isTyping, matchesHotkey } from '../keys.ts'
import { listenForRepeats } from '../repeats.ts'

export const defaultHotkey = 'mod+k,/'

interface Palette extends LitElement {
  open: boolean
  hotkey: string
  show(): void
  hide(): void
}

/** Every palette on the page, with what handles the keys typed in it. They share one set of listeners. */
const palettes = new Map<Palette, (event: KeyboardEvent) => void>()

/** Keys whose keydown the page did not get, so it gets neither their keypress nor their keyup. */
const withheld = new Set<string>()

if (typeof window !== 'undefined') listen()

/** Opens and closes the palette by hotkey and by trigger, and keeps its keys from the page. */
export function hotkeysController(host: Palette, onKeydown: (event: KeyboardEvent) => void): ReactiveController {
  return { hostConnected: () => palettes.set(host, onKeydown), hostDisconnected: () => palettes.delete(host) }
}

/** Listens from load and as the window captures, to be ahead of the page's shortcuts. With no palette it is idle. */
function listen(): void {
  listenForRepeats(() => palettes.size > 0)
  // hotkeys-js puts itself on window as it loads. Give the page back what it had there, or nothing.
  hotkeys.noConflict(true)
  const page = window as { hotkeys?: unknown }
  if (!page.hotkeys) delete page.hotkeys
  // Its filter drops every key in a text field, Ctrl+K included.
  hotkeys.filter = () => true
  // One wildcard, because its own matching goes by key code and by remembered keyups: both fail on real keyboards.
  hotkeys('*', { element: window as unknown as HTMLElement, capture: true }, routeKeydown)

  addEventListener('keypress', withholdRest, true)
  addEventListener('keyup', withholdRest, true)
  addEventListener('click', openFromTrigger, true)
}

function routeKeydown(event: KeyboardEvent): void {
  // Autofill sends keydowns that are plain events, with no key.
  if (event.key === undefined) return
  withheld.delete(event.code)

  const all = [...palettes.keys()]
  const focused = all.find(
    palette => palette.open && (palette.shadowRoot?.activeElement || event.composedPath().includes(palette)),
  )
  // In an open palette a plain key is text, also while a chip has the focus.
  const isText = !isChord(event) && (focused || isTyping(event))
  const couldBeHotkey = !event.defaultPrevented && !isComposing(event) && !isText
  const called =
    couldBeHotkey && (focused ? [focused] : all).find(palette => matchesHotkey(event, palette.hotkey ?? defaultHotkey))
  if (!called && !focused) return

  event.stopImmediatePropagation()
  withheld.add(event.code)
  if (called) {
    event.preventDefault()
    if (event.repeat) return
    if (called.open) called.hide()
    else called.show()
  } else if (focused) {
    palettes.get(focused)?.(event)
  }
}

function withholdRest(event: KeyboardEvent): void {
  if (withheld.has(event.code)) event.stopImmediatePropagation()
  if (event.type === 'keyup') withheld.delete(event.code)
}

function openFromTrigger(event: MouseEvent): void {
  const isTrigger = (node: EventTarget): boolean =>
    node instanceof Element && node.hasAttribute('data-butler-search-trigger')
  const [first] = palettes.keys()
  if (!first || !event.composedPath().some(isTrigger)) return

  // A trigger may be a link, or a button in a form.
  event.preventDefault()
  first.show()
}
