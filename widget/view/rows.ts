import { html, nothing, type TemplateResult } from 'lit'
import type { CommandMatch } from '../commands.ts'
import type { Row } from '../paging.ts'
import { ignoreRepeats } from '../repeats.ts'
import { badgeColor } from './badge-color.ts'
import { icon } from './icons.ts'
import { mark, rowText } from './marked-text.ts'
import type { MarkedText } from './marks.ts'
import { shortTime } from './short-time.ts'

/** What a result's row depends on, beside the result. */
export interface RowLook {
  colors?: Record<string, string>
  hasButlers: boolean
  inactiveLabel: string
}

export function resultRow(result: Row, { colors, hasButlers, inactiveLabel }: RowLook): TemplateResult {
  const { title, subtitle, excerpt } = rowText(result)
  const time = shortTime(result)
  return html`
    <span class=${result.inactive ? 'title faded' : 'title'} dir="auto">${marked(title)}</span>
    <span class="meta">
      ${inactiveTag(result, inactiveLabel)}
      ${time && html`<time dir="auto" datetime=${result.date ?? result.time}>${time}</time>`}
      ${hasButlers ? badge(result.butler, colors) : nothing}
      ${result.alsoIn && html`<bdi class="also" title=${result.alsoIn.join(', ')}>+${result.alsoIn.length}</bdi>`}
    </span>
    ${subtitle && html`<span class="subtitle" part="subtitle" dir="auto">${marked(subtitle)}</span>`}
    ${excerpt && html`<span class="excerpt" dir="auto">${marked(excerpt)}</span>`}
  `
}

export function commandRow({
  command: { title, icon: name = '', url, children },
  highlights,
}: CommandMatch): TemplateResult {
  // Anything but a name is an emoji.
  const symbol = /[^ -~]/.test(name) ? html`<i aria-hidden="true">${name}</i>` : icon(name, url ? 'arrow' : 'command')
  return html`${symbol}<span class="title" dir="auto">${marked(mark(title, highlights))}</span>${children && icon('next')}`
}

/** An option may hold no button, so the cross is for the pointer alone. */
export function plainRow(name: string, text: string, removal?: { label: string; remove(): void }): TemplateResult {
  const remove = (click: Event): void => {
    click.stopPropagation()
    click.preventDefault()
    ignoreRepeats()
    removal?.remove()
  }
  return html`
    ${icon(name)}
    <span class="query" dir="auto">${text}</span>
    ${removal && html`<span class="remove" aria-hidden="true" title=${removal.label} @click=${remove}>${icon('cross')}</span>`}
  `
}

export function inactiveTag({ inactive }: Row, label: string): unknown {
  return inactive ? html`<bdi class="inactive" part="inactive">${label}</bdi>` : nothing
}

/** The colour goes in by property, because a strict Content-Security-Policy drops style attributes. */
export function badge(butler: string | undefined, colors: Record<string, string> | undefined): unknown {
  return (
    butler &&
    html`<span class="badge" part="badge" dir="auto" .style=${`--_badge:${badgeColor(butler, colors)}`}>${butler}</span>`
  )
}

export function marked(text: MarkedText): (string | TemplateResult)[] {
  return text.map((part, index) => (index % 2 ? html`<mark part="mark">${part}</mark>` : part))
}
