import { html, nothing, type TemplateResult } from 'lit'
import { guard } from 'lit/directives/guard.js'
import type { SearchResult } from '../../api/contract.ts'
import type { Palette } from '../menu.ts'
import { icon } from './icons.ts'

/** One row of the list, of whatever kind. */
export interface Option {
  /** Unique in the list and fit to be an element's id. */
  key: string
  content: unknown
  href?: string
  result?: SearchResult
  /** Enter clicks the row, so keyboard and mouse both arrive here. */
  choose(click: MouseEvent): void
  remove?: () => void
}

export interface Group {
  label: string
  icon?: string
  options: Option[]
  /** It is left from an earlier query, and out of the keyboard's reach. */
  stale?: boolean
  showMore?: () => unknown
}

export interface Highlighted {
  option?: Option
  group?: Group
}

/** "Show more" is no option, since the arrows go from result to result. The footer has it for the keyboard. */
export function renderGroups(groups: Group[], { selection, labels }: Palette): TemplateResult[] {
  const { active } = selection
  const renderOption = ({ key, content, href, choose }: Option): TemplateResult => html`
    <a
      role="option"
      part=${key === active ? 'option active' : 'option'}
      id=${key}
      href=${href ?? nothing}
      tabindex="-1"
      aria-selected=${key === active}
      @click=${choose}
      @pointermove=${(event: PointerEvent) => selection.hover(key, event)}
    >${content}</a>
  `
  return groups.map(
    ({ label, icon: name, options, stale, showMore }) => html`
    <div role="group" aria-label=${label} aria-disabled=${stale || nothing}>
      <div class="heading" part="heading" aria-hidden="true">${name && icon(name)}${label}</div>
      ${guard([options, options.find(({ key }) => key === active)], () => options.map(renderOption))}
      ${showMore && html`<div class="more" aria-hidden="true" @click=${stale ? nothing : showMore}>${labels.more}</div>`}
    </div>
  `,
  )
}
