// The sentences that a model is told beside its results.
import type { Degraded, DegradedReason, MessagesResponse, OfferedFilter, Completeness } from '../contract/answers.ts'
import { cutTitle } from '../text/excerpt.ts'
import type { Offer, Outcome } from './tool.ts'

const MOST_LISTED = 12
const QUOTATION_LENGTH = 80

const REASONS: Record<DegradedReason, string> = {
  unreachable: 'unreachable',
  timeout: 'timeout',
  denied: 'access denied',
  missing: 'a database, table or file is missing',
  error: 'an error, which the server has logged',
}

export function quoted(text: string): string {
  return JSON.stringify(cutTitle(text, [], QUOTATION_LENGTH).text)
}

export function listed(items: string[], between = ', ', most = MOST_LISTED): string {
  return items.slice(0, most).join(between) + (items.length > most ? ` and ${items.length - most} more` : '')
}

/** A model must not take a database that is down for one that has nothing. */
export function aboutFailures({ degraded }: Completeness, isEmpty: boolean): Omit<Outcome, 'answer'> {
  if (degraded.length === 0) return {}
  const failed = `there was no answer from ${sourcesIn(degraded)}`
  return isEmpty
    ? { outage: `Nothing was found, but it may well exist: ${failed}.` }
    : { notes: [`Results may be missing: ${failed}.`] }
}

function sourcesIn(degraded: Degraded[]): string {
  const each = (of: (source: Degraded) => string): string => listed([...new Set(degraded.map(of))])
  return `${each(own => own.category)} of ${each(own => own.butler)} (${each(own => REASONS[own.reason])})`
}

/** `count` is as it is to be printed, and `examples` are the first results' texts. */
export function aboutSmart(count: string, corrected: string | undefined, examples: string[]): string {
  if (examples.length === 0)
    return 'Nothing has this text, and match "smart" finds nothing either. Try other words, or fewer filters.'
  const readAs = corrected === undefined ? '' : ` for ${quoted(corrected)}`
  const first = [...new Set(examples)].slice(0, 3).map(quoted).join(', ')
  return `Nothing has exactly this text. With match "smart" you would find ${count}${readAs}: ${first}.`
}

/** For a search of conversations that found nothing: the ways to a file or a tool that it has not tried. */
export function aboutNames({ has, tool }: MessagesResponse['options']): string[] {
  if (tool)
    return [
      'tool takes a whole name. To find a tool by part of its name, give that as the query, with has "tool_call".',
    ]
  return has ? [] : ['The names of files and tools are searched only with has or tool.']
}

export function aboutCategories({ categories }: Offer): string {
  const aboutFilter = ({ name, values }: OfferedFilter): string => (values ? `${name}:${listed(values, '|')}` : name)
  const each = categories.map(({ name, filters }) =>
    filters ? `${name} (filter by ${filters.map(aboutFilter).join(', ')})` : name,
  )
  return `Its categories are: ${each.join(', ')}.`
}

/** Without butlers, the names are only those of schemas. */
export function aboutButlers({ butlers, hasButlers }: Offer): string {
  return hasButlers === false || butlers.length < 2 ? '' : ` Its butlers are: ${listed(butlers, ', ', 50)}.`
}
