import { html, nothing, type TemplateResult } from 'lit'
import type { SelectionController } from '../controllers/selection.ts'
import { icon } from './icons.ts'

/** One row of the list, of whatever kind. */
export interface Option {
  /** Unique in the list and fit to be an element's id. */
  key: string
  content: TemplateResult
  href?: string
  /** Enter clicks the row, so keyboard and mouse both arrive here. */
  choose(click: MouseEvent): void
}

export interface Group {
  label: string
  icon?: string
  options: Option[]
}

export function renderGroups(groups: Group[], selection: SelectionController): TemplateResult[] {
  const { active } = selection
  const renderOption = ({ key, content, href, choose }: Option): TemplateResult => html`
    <a
      role="option"
      id=${key}
      href=${href ?? nothing}
      tabindex="-1"
      aria-selected=${key === active}
      @click=${choose}
      @pointermove=${(event: PointerEvent) => selection.hover(key, event)}
    >${content}</a>
  `
  return groups.map((group) => html`
    <div role="group" aria-label=${group.label}>
      <div class="heading" aria-hidden="true">${group.icon ? icon(group.icon) : nothing}${group.label}</div>
      ${group.options.map(renderOption)}
    </div>
  `)
}
