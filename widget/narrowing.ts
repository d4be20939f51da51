/** What `in:` and `@` can name. */
export interface Names {
  categories: string[]
  butlers: string[]
}

export interface Narrowed extends Names {
  /** The text without its filters. */
  q: string
  /** The filters that the last word could become. */
  completions: string[]
}

/** Takes `in:category` and `@butler` out of the text. One that names nothing, or is in quotes, stays. */
export function narrow(text: string, known: Names): Narrowed {
  const filters = new Map<string, [keyof Names, string]>()
  for (const [kind, sign] of [
    ['categories', 'in:'],
    ['butlers', '@'],
  ] as const) {
    for (const name of known[kind]) filters.set(sign + name.toLowerCase().replaceAll(' ', '-'), [kind, name])
  }
  const found: Names = { categories: [], butlers: [] }
  const rest = text.replace(/("[^"]*"|\S+)\s*/g, (whole, word: string) => {
    const filter = filters.get(word.toLowerCase())
    if (filter) found[filter[0]].push(filter[1])
    return filter ? '' : whole
  })
  const typed = /(?<!\S)(in:|@)\S*$/i.exec(rest)?.[0].toLowerCase()
  const completions = [...filters.keys()].filter(filter => typed && filter.startsWith(typed))
  // Half of an `in:` is nothing that anybody searches for; half of an `@` may be a handle.
  const q = completions[0]?.startsWith('in:') ? rest.replace(/\S*$/, '') : rest
  return { ...found, q: q.trim(), completions }
}
