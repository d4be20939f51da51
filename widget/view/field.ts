import { html, nothing, type TemplateResult } from 'lit'
import { leave } from '../keyboard.ts'
import type { Palette } from '../palette.ts'
import { renderChips } from './chips.ts'
import { icon } from './icons.ts'

/** The input, with the command that was gone into before it, and Close and the chips after it. */
export function renderField(palette: Palette, hasOptions: boolean): TemplateResult {
  const { host, entry, labels, selection } = palette
  const onInput = ({ target, inputType }: InputEvent): void =>
    entry.set({ text: (target as HTMLInputElement).value, typed: true, erased: inputType?.startsWith('delete') })
  return html`
    <div class="field">
      ${
        entry.parent
          ? html`<button class="parent" tabindex="-1" aria-label="${labels.back} (${entry.parent.title})" @click=${() => entry.goUp()}>${icon('back')}<bdi>${entry.parent.title}</bdi></button>`
          : icon('search')
      }
      <input
        role="combobox"
        part="input"
        aria-label=${entry.parent?.title ?? labels.search}
        aria-autocomplete="list"
        aria-controls="list"
        aria-expanded=${hasOptions}
        aria-activedescendant=${selection.active ?? nothing}
        placeholder=${host.placeholder ?? labels.search}
        dir=${entry.text ? 'auto' : nothing}
        autocomplete="off"
        autocapitalize="off"
        spellcheck="false"
        enterkeyhint="search"
        .value=${entry.text}
        @input=${onInput}
      >
      <button class="close" tabindex="-1" @click=${() => leave(palette)}>${selection.showsRecord ? labels.back : labels.close}<kbd aria-hidden="true">${labels.escapeKey}</kbd></button>
      ${renderChips(palette)}
    </div>
  `
}
