import { html, type TemplateResult } from 'lit'
import type { PreviewController } from '../controllers/preview.ts'
import { humanise } from '../controllers/sources.ts'
import type { Palette } from '../palette.ts'
import { mark, resultText, subtitleOf } from './marked-text.ts'
import { badge, marked } from './rows.ts'
import { longTime } from './short-time.ts'

/** The result's own title and excerpt stand there until the rest arrives. */
export function renderPreview(
  { result, details }: PreviewController,
  { host, labels, sources }: Palette,
): TemplateResult {
  const { title = [], excerpt = [] } = result ? resultText(result) : {}
  const text = details?.text === undefined ? excerpt : mark(details.text, details.highlights?.text)
  const butlers = result && sources.hasButlers ? [result.butler, ...(result.alsoIn ?? [])] : []
  const subtitle = result && subtitleOf(result)
  return html`
    <section class="preview" part="preview" tabindex="0" aria-label=${labels.preview}>
      ${
        result
          ? html`
        <h2 dir="auto">${marked(title)}</h2>
        <div class="about">${butlers.map(name => badge(name, host.colors))}${subtitle && html`<bdi>${subtitle}</bdi>`}<bdi>${longTime(details?.time ? details : result)}</bdi></div>
        <p dir="auto">${marked(text)}</p>
        <dl>${details?.fields?.map(({ name, value }) => html`<dt>${sources.hasButlers ? name : humanise(name)}</dt><dd dir="auto">${value}</dd>`)}</dl>
      `
          : html`<div class="notice alone">${labels.preview}</div>`
      }
    </section>
  `
}
