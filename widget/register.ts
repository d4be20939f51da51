import { ButlerSearchElement } from './butler-search.ts'

/** Defines `<butler-search>`, unless there is no DOM or another copy of the package got there first. */
export function register(): void {
  if (typeof customElements === 'undefined' || customElements.get('butler-search')) return
  customElements.define('butler-search', ButlerSearchElement)
}
