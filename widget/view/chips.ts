import { html, type TemplateResult } from 'lit'
import type { Palette } from '../palette.ts'

/** A chip for each category. `chosen` are those that the search is narrowed to, by chip or by `in:`. */
export function renderChips({ entry, sources, labels }: Palette, chosen: string[]): TemplateResult {
  const { categories } = sources.names
  const chip = (label: string, name?: string): TemplateResult => {
    const pressed = name ? chosen.includes(name) : !chosen.length
    // A chip takes the place of any `in:`, and a pressed one lets go.
    const press = (): void =>
      entry.set({ chip: pressed ? undefined : name, text: entry.text.replace(/(?<!\S)in:\S*\s*/gi, '') })
    return html`<button part=${pressed ? 'chip pressed' : 'chip'} aria-pressed=${pressed} @click=${press}>${label}</button>`
  }
  return html`
    <div class="chips" role="toolbar" aria-label=${labels.filters} ?hidden=${categories.length < 2 || entry.commandText !== undefined}>
      ${chip(labels.all)}
      ${categories.map(name => chip(labels.category(sources.describe(name).label, name), name))}
    </div>
  `
}
