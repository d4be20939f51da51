import type { SearchResult } from '../api/contract/answers.ts'

/** A result was chosen, or a command that has a `url`. */
export type ButlerSearchNavigateEvent = CustomEvent<{
  /** It has no `base` before it, and is null when there is none that is safe to follow. */
  url: string | null
  /** A command comes as a result of the category `commands`, with its id and title. */
  result: SearchResult
}>

/** The palette has opened or closed. */
export type ButlerSearchToggleEvent = CustomEvent<{ open: boolean }>

interface EventMap {
  navigate: ButlerSearchNavigateEvent
  toggle: ButlerSearchToggleEvent
}

/** The signature that `addEventListener` and `removeEventListener` have for the element's own events. */
export type ListenerMethod<Options> = <Type extends keyof EventMap>(
  type: Type,
  listener: (event: EventMap[Type]) => void,
  options?: boolean | Options,
) => void

export function navigateEvent(detail: ButlerSearchNavigateEvent['detail']): ButlerSearchNavigateEvent {
  return new CustomEvent('navigate', { detail, bubbles: true, composed: true, cancelable: true })
}

/** Like the native `toggle` it does not bubble, or a `<details>` around the palette would take it for its own. */
export function toggleEvent(open: boolean): ButlerSearchToggleEvent {
  return new CustomEvent('toggle', { detail: { open } })
}
