import { createComponent, type EventName, type ReactWebComponent } from '@lit/react'
import * as React from 'react'
import { ButlerSearchElement } from './butler-search.ts'
import type { ButlerSearchNavigateEvent, ButlerSearchToggleEvent } from './events.ts'
import { register } from './register.ts'

register()

const events = {
  onNavigate: 'navigate' as EventName<ButlerSearchNavigateEvent>,
  onToggle: 'toggle' as EventName<ButlerSearchToggleEvent>,
}

/**
 * `<butler-search>` as a React component. Its props are the element's properties, and its ref is the element.
 *
 * @example
 * <ButlerSearch onNavigate={(event) => {
 *   event.preventDefault()
 *   if (event.detail.url) navigate(event.detail.url)
 * }} />
 */
export const ButlerSearch: ReactWebComponent<ButlerSearchElement, typeof events> = createComponent({
  react: React,
  tagName: 'butler-search',
  elementClass: ButlerSearchElement,
  displayName: 'ButlerSearch',
  events,
})
