import { html, type TemplateResult } from 'lit'
import { valuesOf, withoutWord } from '../narrowing.ts'
import type { Palette } from '../palette.ts'

/** A chip for each filter and date in the text, and for each category. Pressing one that is on lets go of it. */
export function renderChips({ entry, sources, labels, narrowed: { terms } }: Palette): TemplateResult {
  const chip = (label: string, pressed: boolean, press: () => void): TemplateResult =>
    html`<button part=${pressed ? 'chip pressed' : 'chip'} aria-pressed=${pressed} @click=${press}>${label}</button>`

  const filterChips = terms
    .filter(({ parameter }) => parameter !== 'categories' && parameter !== 'butlers')
    .map(({ word }) => chip(`${word} ×`, true, () => entry.set({ text: withoutWord(entry.text, word) })))

  const { categories } = sources.names
  const chosen = valuesOf(terms, 'categories')
  const categoryChip = (name?: string): TemplateResult => {
    const pressed = name ? chosen.includes(name) : !chosen.length
    // A chip takes the place of any `in:`.
    return chip(name ? labels.category(sources.describe(name).label, name) : labels.all, pressed, () =>
      entry.set({ chip: pressed ? undefined : name, text: entry.text.replace(/(?<!\S)in:\S*\s*/gi, '') }),
    )
  }
  const chips = [...filterChips, ...(categories.length > 1 ? [undefined, ...categories].map(categoryChip) : [])]
  return html`
    <div class="chips" role="toolbar" aria-label=${labels.filters} ?hidden=${!chips.length || entry.commandText !== undefined}>${chips}</div>
  `
}
