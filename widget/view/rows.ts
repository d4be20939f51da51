import { html, nothing, type TemplateResult } from 'lit'
import type { SearchResult } from '../../api/contract.ts'
import { badgeColor } from './badge-color.ts'
import { icon } from './icons.ts'
import { type MarkedText, resultText } from './marked-text.ts'
import { shortTime } from './short-time.ts'

export function resultRow(result: SearchResult, colors: Record<string, string> | undefined): TemplateResult {
  const { title, excerpt } = resultText(result)
  const time = shortTime(result.time)
  return html`
    <span class="title" dir="auto">${marked(title)}</span>
    ${time ? html`<time datetime=${result.time}>${time}</time>` : nothing}
    ${result.butler ? badge(result.butler, colors) : nothing}
    ${excerpt ? html`<span class="excerpt" dir="auto">${marked(excerpt)}</span>` : nothing}
  `
}

export function recentRow(query: string): TemplateResult {
  return html`${icon('search')}<span class="query" dir="auto">${query}</span>`
}

/** The colour goes in by property, because a strict Content-Security-Policy drops style attributes. */
function badge(butler: string, colors: Record<string, string> | undefined): TemplateResult {
  return html`<span class="badge" dir="auto" .style=${`--_badge:${badgeColor(butler, colors)}`}>${butler}</span>`
}

function marked(text: MarkedText): (string | TemplateResult)[] {
  return text.map((part, index) => (index % 2 ? html`<mark>${part}</mark>` : part))
}
