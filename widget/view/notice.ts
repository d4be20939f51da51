import { html, nothing, type TemplateResult } from 'lit'
import type { Degraded } from '../../api/contract.ts'
import type { SearchController } from '../controllers/search.ts'
import type { SourcesController } from '../controllers/sources.ts'
import type { ButlerSearchLabels } from '../labels.ts'
import { icon } from './icons.ts'

interface NoticeOptions {
  search: SearchController
  sources: SourcesController
  labels: ButlerSearchLabels
  /** How many rows the list has. */
  count: number
  retry(): void
}

interface Notice {
  state: 'start' | 'loading' | 'error' | 'degraded' | 'empty' | 'results'
  message: string
  detail?: string
}

/** What the palette says beside or in place of the list. The status region stays, so that changes are read out. */
export function renderNotice(options: NoticeOptions): TemplateResult {
  const { state, message, detail } = describe(options)
  const { labels, count, retry } = options
  const failed = state === 'error' || state === 'degraded'
  return html`
    <div class="notice ${count ? 'aside' : 'alone'}" data-state=${state}>
      ${state === 'loading'
        ? html`<div class="spinner" role="progressbar" aria-label=${labels.loading}></div>`
        : icon(failed ? 'alert' : 'search')}
      <div role="status">
        <p class="message">${message}</p>
        ${detail ? html`<p class="detail" dir="auto">${detail}</p>` : nothing}
      </div>
      ${failed ? html`<button class="retry" @click=${retry}>${labels.retry}</button>` : nothing}
    </div>
  `
}

function describe({ search, sources, labels, count }: NoticeOptions): Notice {
  const { loading, failure, answer } = search
  if (loading) return { state: 'loading', message: labels.loading }
  if (failure !== undefined) return { state: 'error', message: labels.error, detail: failure }
  if (!answer) return { state: 'start', message: count ? '' : labels.start }

  const message = count ? labels.results(count) : labels.empty
  const detail = answer.corrected ? labels.corrected(answer.corrected) : answer.incomplete && labels.incomplete
  if (!answer.degraded.length) return { state: count ? 'results' : 'empty', message, detail }
  return { state: 'degraded', message, detail: labels.degraded(nameSources(answer.degraded, sources)) }
}

/** `health (Sessions, Research), general (State)` */
function nameSources(degraded: Degraded[], sources: SourcesController): string {
  const butlers = new Map<string, Set<string>>()
  for (const { butler, category } of degraded) {
    butlers.set(butler, (butlers.get(butler) ?? new Set<string>()).add(sources.describe(category).label))
  }
  return [...butlers].map(([butler, categories]) => `${butler} (${[...categories].join(', ')})`).join(', ')
}
