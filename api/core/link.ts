import { unescape } from 'node:querystring'

const SCHEME = /^(?:[a-z]+:)?\/\/(?:www\.)?/i
const PLACEHOLDER = /\{([^{}]+?)(\|django)?\}/g
/** What Django's admin escapes in a key, as `_` and its code. */
const QUOTED_BY_DJANGO = /[":/_#?;@&=+$,[\]<>%\n\\]/g

/** How routers and templates write a placeholder. No real address has these. */
const FOREIGN = [
  /\{\{[^{}]*\}\}|[%$]\{[^{}]*\}|\{ +\w+ *\}/, // {{id}}, %{id}, ${row.id}, { id }
  /<[a-z%][\w:=%. -]*>/i, // <id>, <int:pk>, <%= id %>
  /%(?:\(\w+\))?(?:s|d(?![\da-fA-F]))/, // %s, %d, %(id)s
  /(?<=\/)(?::[a-z_]\w*|\[+[a-z_.][\w.]*\]+)(?=[/?#.(-]|$)/i, // /:id, /[id]
]
/** A real address may have these, so they count only in a link that would be the same for every row. */
const MAYBE_FOREIGN = [
  /(?<=[=#_-])(?::[a-z_]\w*|\[[a-z_]\w*\])/i, // ?id=:id, ?id=[id]
  /(?<=[/=#-])\$\w+/, // /$id, /$1
  /(?<=\/)\{\}|\{\w+|(?<=[/=])\w+\}/, // /{}, and a brace that is missing
]

/** The first thing in a link that is meant as a placeholder and would not be filled in. */
export function foreignPlaceholderIn(link: string): string | undefined {
  const patterns = link.search(PLACEHOLDER) === -1 ? [...FOREIGN, ...MAYBE_FOREIGN] : FOREIGN
  return patterns.map(pattern => pattern.exec(link)?.[0]).find(Boolean)
}

/** The placeholders of a link that stand for columns. */
export function linkColumns(link = ''): string[] {
  const names = new Set([...link.matchAll(PLACEHOLDER)].map(([, name = '']) => name))
  return [...names].filter(name => name !== 'id' && name !== 'butler')
}

/** The link with its values encoded, or null when one is missing: such a link would lead nowhere. */
export function fillLink(link: string | undefined, values: Record<string, string | null | undefined>): string | null {
  let isWhole = true
  const filled = link?.replace(PLACEHOLDER, (_, name: string, forDjango?: string) => {
    const value = values[name]
    if (typeof value !== 'string') {
      isWhole = false
      return ''
    }
    return encodeURIComponent(forDjango ? value.replace(QUOTED_BY_DJANGO, quoteForDjango) : value)
  })
  return isWhole ? (filled ?? null) : null
}

/** The values that would fill the link in to this address, whose scheme, `www.`, last slash and further parameters may differ. */
export function valuesInLink(link: string | undefined, address: string): Record<string, string> | undefined {
  const placeholders = [...(link ?? '').matchAll(PLACEHOLDER)]
  if (!link || placeholders.length === 0) return undefined
  const [hasHost, path] = [SCHEME.test(link), link.replace(SCHEME, '').replace(/\/$/, '')]
  const fixed = path.split(/\{[^{}]+\}/).map(part => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'))
  const found = new RegExp(`^${hasHost ? '' : '[^/?#]*'}${fixed.join('([^/?#&]+?)')}/?(?:[?#&].*)?$`).exec(
    address.replace(SCHEME, ''),
  )
  if (!found) return undefined
  const values = placeholders.map(([, name, forDjango], at) => {
    const value = unescape(found[at + 1] ?? '')
    return [
      name,
      forDjango ? value.replace(/_([\dA-F]{2})/g, (_, code: string) => Buffer.from(code, 'hex').toString()) : value,
    ]
  })
  return Object.fromEntries(values)
}

/** A link with no `{id}` has its columns indexed as filters, under names that the settings cannot give. */
export function linkFilterName(column: string): string {
  return `link:${column}`
}

function quoteForDjango(character: string): string {
  return `_${Buffer.from(character).toString('hex').toUpperCase()}`
}
