import { html, nothing, type TemplateResult } from 'lit'
import { isApple } from '../keys.ts'
import type { Palette } from '../palette.ts'
import type { Highlighted } from './list.ts'

/** The keys that work on the highlighted row. Those that do something less usual are buttons too. */
export function renderFooter(
  { entry, recents, labels }: Palette,
  { option, group }: Highlighted,
  hasRecents: boolean,
): TemplateResult {
  const caps = (keys: string[]): TemplateResult[] => keys.map(key => html`<kbd aria-hidden="true">${key}</kbd>`)
  const hint = (label: string, ...keys: string[]): TemplateResult =>
    html`<span aria-hidden="true">${caps(keys)}${label}</span>`
  const button = (action: () => unknown, label: string, ...keys: string[]): TemplateResult =>
    html`<button @click=${action}>${caps(keys)}${label}</button>`
  return html`
    <div class="hints" part="footer">
      ${hint(labels.move, '↑', '↓')}
      ${hint(labels.select, '↵')}
      ${option?.href && hint(labels.newTab, isApple() ? '⌘' : labels.controlKey, '↵')}
      <slot name="footer"></slot>
      ${entry.parent && button(() => entry.goUp(), labels.back, '⌫')}
      ${group?.showMore && button(group.showMore, labels.more, '⇧', '↵')}
      ${option?.remove && button(option.remove, labels.remove, isApple() ? '⌘⌫' : labels.deleteKey)}
      ${hasRecents ? button(() => recents.clear(), labels.clear) : nothing}
    </div>
  `
}
