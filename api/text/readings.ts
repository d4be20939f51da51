// What else a query may stand for, mostly because it was pasted.
import { isAmount } from './notations.ts'

const MOST_ITEMS = 20
const ADDRESS = /[^\s<>"',;:?]+@[^\s<>"',;:?]+\.\p{L}+/gu
const WRAPS_ADDRESS = /^mailto:|<[^\s<>]+@[^\s<>]+>/i
const WEB_ADDRESS = /^(?:[a-z][a-z+]*:\/\/)?(?:www\.)?(?<rest>[^\s/:@]+\.\p{L}{2,}(?::\d+)?(?:\/\S*?)?)\/?$/iu
/** `WEB-12` and `web#12`, or the steps of `acme/web-frontend`. */
const BETWEEN_FIELDS = /(?<=^\p{L}[\p{L}\d]+)-(?=\d+$)|(?<=\p{L}\S*[\p{L}\d])#(?=\d+$)|(?<=\p{L}\S*)\/(?=\S*\p{L})/gu
const SPACED_AMOUNT = /(?<![\d,.])\d{1,3}(?:\s\d{3})+(?=,\d\d?\b|\s?\p{Sc})/gu

/** Further queries, whose words have to stand whole. */
export function readingsOf(query: string): string[] {
  const all = [wrappedAddresses, bareWebAddress, unspacedAmounts, listedIds, acrossFields].map(read => read(query))
  return [...new Set(all.find(own => own.some(text => text !== query)))].filter(text => text !== query)
}

/** `mailto:ann@example.org`, or `"Lind, Ann" <ann@example.org>`. */
function wrappedAddresses(query: string): string[] {
  return WRAPS_ADDRESS.test(query) ? (query.replace(/\?\S*/, '').match(ADDRESS) ?? []).slice(0, MOST_ITEMS) : []
}

/** Without its scheme, `www.` and last slash. */
function bareWebAddress(query: string): string[] {
  const rest = WEB_ADDRESS.exec(query)?.groups?.rest
  return rest ? [rest] : []
}

function listedIds(query: string): string[] {
  const items = query.split(/[\s,;]+/).filter(Boolean)
  if (items.length < 2 || items.length > MOST_ITEMS || isAmount(query) || /^\d{1,3}(,\d{3})+$/.test(query)) return []
  if (!items.every(item => /[\d@]/.test(item))) return []
  // With only spaces between them, they may be the groups of one number, unless they look alike.
  const shapes = new Set(
    items.map(item => item.replace(/\d+/g, digits => (/^\d+$/.test(item) ? '0'.repeat(digits.length) : '0'))),
  )
  const looksAlike = shapes.size === 1 && (items[0] as string).length >= 4
  const areIds = items.every(item => /^#\d|@|^[\da-f-]{32,36}$/i.test(item))
  return /[,;\n]/.test(query) || looksAlike || areIds ? items : []
}

function acrossFields(query: string): string[] {
  if (query.includes('"') || query.includes('://')) return []
  return [query.replace(/\S+/g, word => (word.startsWith('-') ? word : word.replace(BETWEEN_FIELDS, ' ')))]
}

function unspacedAmounts(query: string): string[] {
  return [query.replace(SPACED_AMOUNT, amount => amount.replace(/\s/g, ''))]
}
