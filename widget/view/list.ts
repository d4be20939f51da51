import { html, nothing, type TemplateResult } from 'lit'
import { guard } from 'lit/directives/guard.js'
import type { Palette } from '../palette.ts'
import type { Row } from '../paging.ts'
import { icon } from './icons.ts'

/** One row of the list, of whatever kind. */
export interface Option {
  /** Unique in the list and fit to be an element's id. */
  key: string
  content: unknown
  href?: string
  result?: Row
  /** Enter clicks the row, so keyboard and mouse both arrive here. */
  choose(click: MouseEvent): void
  remove?: () => void
  /** It is highlighted only when the user moves to it, so that a hurried Enter does not land on it. */
  passive?: boolean
}

export interface Group {
  label: string
  icon?: string
  options: Option[]
  /** It is left from an earlier query, and out of reach. */
  stale?: boolean
  showMore?: () => unknown
  /** Its category goes on in another group, under which "Show more" stands. */
  isContinued?: boolean
  /** It has further results that cannot be shown. */
  isCutOff?: boolean
}

export interface Highlighted {
  option?: Option
  group?: Group
}

/** "Show more" is no option, since the arrows go from result to result. The footer has it for the keyboard. */
export function renderGroups(groups: Group[], { selection, labels }: Palette): TemplateResult[] {
  const { active } = selection
  const renderOption = (option: Option, stale?: boolean): TemplateResult => html`
    <a
      role="option"
      part=${option.key === active ? 'option active' : 'option'}
      id=${option.key}
      href=${(!stale && option.href) || nothing}
      tabindex="-1"
      aria-selected=${option.key === active}
      @click=${stale ? nothing : (click: MouseEvent) => onClick(click, option)}
      @pointermove=${(event: PointerEvent) => selection.hover(option.key, event)}
    >${option.content}</a>
  `
  return groups.map(
    ({ label, icon: name, options, stale, showMore, isContinued, isCutOff }) => html`
    <div role="group" aria-label=${label} aria-disabled=${stale || nothing}>
      <div class="heading" part="heading" aria-hidden="true">${name && icon(name)}<bdi>${label}</bdi></div>
      ${guard([options, stale, options.find(({ key }) => key === active)], () => options.map(option => renderOption(option, stale)))}
      ${showMore && !isContinued ? html`<div class="more" aria-hidden="true" @click=${stale ? nothing : showMore}>${labels.more}</div>` : nothing}
      ${isCutOff ? html`<div class="cut-off" aria-hidden="true"><bdi>${labels.noMore}</bdi></div>` : nothing}
    </div>
  `,
  )
}

function onClick(click: MouseEvent, { href, choose }: Option): void {
  // The list is drawn again before the browser acts on a click, and by then this element may be another row's link.
  if (!href) click.preventDefault()
  choose(click)
}
