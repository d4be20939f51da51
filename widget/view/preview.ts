import { html, type TemplateResult } from 'lit'
import { guard } from 'lit/directives/guard.js'
import type { Details } from '../client.ts'
import type { Row } from '../paging.ts'
import type { Palette } from '../palette.ts'
import { humanise } from './humanise.ts'
import { mark, resultText, subtitleOf } from './marked-text.ts'
import type { MarkedText } from './marks.ts'
import { type Member, readableMembers } from './readable.ts'
import { badge, inactiveTag, marked } from './rows.ts'
import { longTime } from './short-time.ts'

/** The result's own title and excerpt stand there until the rest arrives. */
export function renderPreview(palette: Palette): TemplateResult {
  const { preview, labels } = palette
  return html`
    <section class="preview" part="preview" tabindex="0" aria-label=${labels.preview}>
      ${preview.result ? renderRecord(preview.result, palette) : html`<div class="notice alone">${labels.preview}</div>`}
    </section>
  `
}

function renderRecord(result: Row, { host, labels, sources, preview: { details } }: Palette): TemplateResult {
  const { title, excerpt } = resultText(result)
  const butlers = sources.hasButlers ? [result.butler, ...(result.alsoIn ?? [])] : []
  const subtitle = subtitleOf(result)
    ?.split(' · ')
    .filter(part => !details?.fields?.some(({ value }) => value.startsWith(part.replace(/\.{3}$/, ''))))
    .join(' · ')
  const time = longTime(details?.time ? details : result)
  const renderMembers = (): TemplateResult[] =>
    membersOf(details, excerpt, labels.text)
      // A skill's front matter has its name again.
      .filter(({ value }) => value.join('').trim() && value.join('') !== result.title)
      .map(renderMember)
  return html`
    <h2 dir="auto"><span>${marked(title)}</span></h2>
    <div class="about">${inactiveTag(result, labels.inactive)}${butlers.map(name => badge(name, host.colors))}${subtitle && html`<bdi>${subtitle}</bdi>`}${time && html`<bdi>${time}</bdi>`}</div>
    <dl>${guard([result, details, labels.text], renderMembers)}</dl>
  `
}

function renderMember({ name = [], value }: Member): TemplateResult {
  const isShort = /^.{0,32}$/u.test(value.join(''))
  return html`<div class=${isShort ? 'short' : ''}><dt dir="auto">${marked(name)}</dt><dd dir="auto">${marked(value)}</dd></div>`
}

/** The main text and then the fields. One that has names of its own gives those in place of its column's. */
function membersOf(details: Details | undefined, excerpt: MarkedText | undefined, textLabel: string): Member[] {
  const named = (name: string, text: MarkedText): Member[] =>
    readableMembers(text).map(member => ({ name: [name], ...member }))
  if (details?.text === undefined) return [{ name: [textLabel], value: excerpt ?? [] }]
  return [
    ...named(details.textName ? humanise(details.textName) : textLabel, mark(details.text, details.highlights?.text)),
    ...(details.fields ?? []).flatMap(({ name, value }) => named(humanise(name), [value])),
  ]
}
