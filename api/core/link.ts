const PLACEHOLDER = /\{([^{}]+?)(\|django)?\}/g
/** What Django's admin escapes in a key, as `_` and its code. */
const QUOTED_BY_DJANGO = /[":/_#?;@&=+$,[\]<>%\n\\]/g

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

function quoteForDjango(character: string): string {
  return `_${Buffer.from(character).toString('hex').toUpperCase()}`
}
