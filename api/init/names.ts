// The words in the names of tables and columns. Plurals are English, and only the regular ones matter here.

const UNCOUNTED = /(^|_)(staff|people|children|data|metadata|media|news|series|stock|feedback|equipment|info)$/

/** People and firms, whom other rows name without being inside them. */
export const PARTY =
  endingIn(`user profile author member employee staff agent admin person customer client patient contact
  student supplier vendor company account`)

export const AUTHOR = /^(author|creator|poster|sender|uploader|tagger|\w+_by)(_id)?$/

/** What other rows are kept in. */
export const CONTAINER =
  endingIn(`project repository folder directory board forum thread topic channel conversation room
  notebook space wiki course album envelope document`)

export function snakeCase(name: string): string {
  return name
    .replace(/(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|[^\p{L}\p{M}\p{N}]+/gu, '_')
    .replace(/^_+|_+$/g, '')
    .toLowerCase()
}

export function singular(name: string): string {
  if (name.endsWith('people')) return name.replace(/people$/, 'person')
  if (UNCOUNTED.test(name)) return name
  return name.replace(/(?<=[^v])ies$/, 'y').replace(/(?<=ss|x|ch|sh|status)es$|(?<!s|statu)s$/, '')
}

export function plural(name: string): string {
  if (UNCOUNTED.test(name) || singular(name) !== name || !/^[a-z_]+$/.test(name)) return name
  if (/(^|_)person$/.test(name)) return name.replace(/person$/, 'people')
  if (/[^aeiou]y$/.test(name)) return name.replace(/y$/, 'ies')
  return /(s|x|ch|sh)$/.test(name) ? `${name}es` : `${name}s`
}

/** `Order lines` for `order_lines`. */
export function sentenceCase(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ')
}

/** Matches a name in snake case whose last words are one of these, which are patterns with spaces between them. */
export function endingIn(words: string): RegExp {
  return new RegExp(`(^|_)(${words.trim().split(/\s+/).join('|')})$`)
}

/** The same for words at any place in the name. */
export function holding(words: string): RegExp {
  return new RegExp(`(^|_)(${words.trim().split(/\s+/).join('|')})(_|$)`)
}
