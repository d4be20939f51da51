import { html, type TemplateResult } from 'lit'
import type { Palette } from '../palette.ts'
import { maxQueryLength } from '../request.ts'
import { icon } from './icons.ts'

interface Notice {
  state: 'start' | 'loading' | 'error' | 'unfinished' | 'degraded' | 'empty' | 'results'
  message: string
  detail?: string
  canRetry?: boolean
}

/**
 * What the palette says beside or in place of the list of `count` rows.
 * The status region stays, so that changes are read out.
 */
export function renderNotice(palette: Palette, count: number): TemplateResult {
  const { state, message, detail, canRetry } = describe(palette, count)
  const { labels, search, sources } = palette
  const failed = state === 'error' || canRetry
  const retry = (): void => {
    sources.load()
    search.runNow()
  }
  return html`
    <div class="notice ${count ? 'aside' : 'alone'} ${failed ? 'failed' : ''}" part="notice" data-state=${state}>
      ${
        search.loading || search.paging
          ? html`<div class="spinner" role="progressbar" aria-label=${labels.loading}></div>`
          : icon(failed ? 'alert' : 'search')
      }
      <div role="status">
        <p class="message">${message && html`<bdi>${message}</bdi>`}</p>
        ${detail && html`<p class="detail"><bdi>${detail}</bdi></p>`}
      </div>
      ${canRetry ? html`<button class="retry" @click=${retry}>${labels.retry}</button>` : html`<slot name=${state}></slot>`}
    </div>
  `
}

function describe(palette: Palette, count: number): Notice {
  const {
    search: { loading, failure, answer, hasResults, unfinished, isTooLong },
    entry,
    recents,
    labels,
  } = palette
  if (isTooLong) return { state: 'error', message: labels.tooLong(maxQueryLength) }
  // It stays above the dimmed results, or they would move.
  const detail = remark(palette)
  if (loading) return { state: 'loading', message: labels.loading, detail }
  if (failure) {
    const cause = failure.lacksToken ? labels.noToken : failure.message
    return { state: 'error', message: labels.error, detail: cause, canRetry: failure.canRetry }
  }
  if (!answer && entry.commandText === undefined && !(count && entry.text)) {
    return { state: 'start', message: count && recents.queries.length ? '' : labels.start }
  }

  const missing = answer?.degraded.length ? labels.degraded(nameDegraded(palette)) : undefined
  if (unfinished && !hasResults)
    return { state: 'unfinished', message: labels.unfinished, detail: missing, canRetry: true }
  const message = count ? labels.results(count) : labels.empty
  return missing
    ? { state: 'degraded', message, detail: missing, canRetry: true }
    : { state: count ? 'results' : 'empty', message, detail }
}

/** How the answer differs from what the user may expect. */
function remark({ search: { answer, partial }, narrowed, labels }: Palette): string | undefined {
  if (narrowed.impossibleDate) return labels.impossibleDate(narrowed.impossibleDate)
  if (narrowed.unknownCategory) return labels.unknownCategory(narrowed.unknownCategory)
  if (answer?.corrected) return labels.corrected(answer.corrected)
  if (partial) return labels.partial
  return answer?.incomplete && labels.incomplete
}

/** `health (Sessions, Research), general (State)`, or with no butlers `Orders, Customers` */
function nameDegraded({ search, sources, labels }: Palette): string {
  const butlers = new Map<string, Set<string>>()
  for (const { butler, category } of search.answer?.degraded ?? []) {
    const label = labels.category(sources.describe(category).label, category)
    const owner = sources.hasButlers ? butler : ''
    butlers.set(owner, (butlers.get(owner) ?? new Set<string>()).add(label))
  }
  return [...butlers]
    .flatMap(([butler, categories]) => (butler ? `${butler} (${[...categories].join(', ')})` : [...categories]))
    .join(', ')
}
