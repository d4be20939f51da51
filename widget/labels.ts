/** The palette's own words. */
export interface ButlerSearchLabels {
  /** Names the dialog, the input and the list, and is the placeholder unless one is set. */
  search: string
  /** Shown for an empty input when there are no recent searches. */
  start: string
  /** The heading of the recent searches. */
  recent: string
  loading: string
  /** Shown when nothing matched. */
  empty: string
  /** Shown in its place when a source or a step of the search gave no answer. */
  unfinished: string
  /** Shown when the request failed. */
  error: string
  /** Shown under it when `token-url` gave no token. */
  noToken: string
  retry: string
  close: string
  /** The heading of commands that have no group. */
  commands: string
  /** Names the chips, and heads the completions of `in:`, `@` and filters. */
  filters: string
  /** The chip for every category. */
  all: string
  more: string
  /** Stands in its place where the API pages no further. */
  noMore: string
  preview: string
  /** Heads a preview's main text, where the API does not name it. */
  text: string
  /** Marks a result that is closed, archived or the like. */
  inactive: string
  /** Removes one recent search. */
  remove: string
  /** Removes all of them. */
  clear: string
  /** The hints beside the keys. */
  move: string
  select: string
  newTab: string
  back: string
  /** What is written on the keys. */
  escapeKey: string
  deleteKey: string
  controlKey: string
  /** A category's heading and chip. */
  category: (label: string, name: string) => string
  /** Read out when results arrive. */
  results: (count: number) => string
  /** Shown above results that are for a correction. */
  corrected: (query: string) => string
  /** The heading of the best result, where it is taken out of its category and put on top. */
  best: (category: string) => string
  /** Shown above results that lack some of the query's words. */
  partial: string
  /** Shown when the search ran out of time before it had tried everything. */
  incomplete: string
  /** Shown for a word such as `after:2026-02-30`. */
  impossibleDate: (word: string) => string
  /** Shown for a word such as `in:nowhere`. */
  unknownCategory: (word: string) => string
  /** Shown for a query of more characters than the API takes. */
  tooLong: (limit: number) => string
  /** Shown when sources gave no answer; `sources` reads like `health (Sessions, Research)`, or with no butlers `Orders`. */
  degraded: (sources: string) => string
}

const defaultLabels: Omit<ButlerSearchLabels, 'start'> = {
  search: 'Search',
  recent: 'Recent searches',
  loading: 'Searching...',
  empty: 'No results found',
  unfinished: 'The search did not finish',
  error: 'Search failed',
  noToken: 'Could not check that you are signed in.',
  retry: 'Retry',
  close: 'Close',
  commands: 'Commands',
  filters: 'Filters',
  all: 'All',
  more: 'Show more',
  noMore: 'There are more results. Narrow the search to see them.',
  preview: 'Preview',
  text: 'Text',
  inactive: 'Inactive',
  remove: 'Remove',
  clear: 'Clear all',
  move: 'Move',
  select: 'Select',
  newTab: 'New tab',
  back: 'Back',
  escapeKey: 'esc',
  deleteKey: 'del',
  controlKey: 'ctrl',
  category: label => label,
  results: count => `${count} result${count === 1 ? '' : 's'}`,
  corrected: query => `Showing results for ${query}`,
  best: category => `Best match in ${category}`,
  partial: 'No result has every word. These have some.',
  incomplete: 'There may be more results.',
  impossibleDate: word => `${word} is not a date (YYYY-MM-DD), so it is searched as text.`,
  unknownCategory: word => `${word} is not a category, so it is searched as text.`,
  tooLong: limit => `That is too long to search for. Shorten it to ${limit} characters.`,
  degraded: sources => `Results may be missing. No answer from ${sources}.`,
}

/** The defaults, but for the labels that the host gives a value. */
export function withDefaults(labels: Partial<ButlerSearchLabels> | undefined, hasButlers: boolean): ButlerSearchLabels {
  const given = Object.entries(labels ?? {}).filter(([, label]) => label != null)
  const start = `Start typing to search${hasButlers ? ' across all butlers' : ''}...`
  return { ...defaultLabels, start, ...Object.fromEntries(given) }
}
