import { html, type TemplateResult } from 'lit'
import { type Term, withoutTerms } from '../narrowing.ts'
import type { Palette } from '../palette.ts'

interface Chip {
  label: string
  isPressed: boolean
  /** "All" is on when it does not. */
  narrows: boolean
  press(): void
}

/** Tab stops at one chip, and the arrows go on from there. */
export function renderChips(palette: Palette): TemplateResult {
  const chips = chipsOf(palette)
  const tabStop = chips.find(({ isPressed }) => isPressed)
  const render = (chip: Chip): TemplateResult => html`
    <button
      class=${chip.narrows && chip.isPressed ? 'narrows' : ''}
      part=${chip.isPressed ? 'chip pressed' : 'chip'}
      tabindex=${chip === tabStop ? 0 : -1}
      aria-pressed=${chip.isPressed}
      @click=${chip.press}
    >${chip.label}</button>
  `
  const isHidden = !chips.length || palette.entry.commandText !== undefined
  return html`
    <div class="chips" role="toolbar" tabindex="-1" aria-label=${palette.labels.filters} ?hidden=${isHidden}>${chips.map(render)}</div>
  `
}

/** One for each butler, filter and date in the text, and for each category. Pressing one that is on lets go of it. */
function chipsOf({ entry, sources, labels, narrowed: { terms } }: Palette): Chip[] {
  const without = (unwanted: Term[]): string => withoutTerms(entry.text, unwanted)
  const chosen = terms.filter(({ parameter }) => parameter === 'categories')
  const typed = terms
    .filter(term => !chosen.includes(term))
    .map((term): Chip => {
      const press = (): void => entry.set({ text: without([term]) })
      return { label: `${term.word} ×`, isPressed: true, narrows: true, press }
    })

  const { categories } = sources.names
  if (categories.length < 2) return typed

  const scope = [...chosen, ...terms.filter(({ parameter }) => parameter === 'butlers')]
  const all: Chip = {
    label: labels.all,
    isPressed: !scope.length,
    narrows: false,
    press: () => entry.set({ chip: undefined, text: without(scope) }),
  }
  const named = categories.map(({ name }): Chip => {
    const own = chosen.filter(({ value }) => value === name)
    return {
      label: labels.category(sources.describe(name).label, name),
      isPressed: own.length > 0,
      narrows: true,
      // One that was off takes the place of the others.
      press: () =>
        entry.set(own.length ? { chip: undefined, text: without(own) } : { chip: name, text: without(chosen) }),
    }
  })
  return [...typed, all, ...named]
}
