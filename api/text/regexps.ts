/** A pattern of Unicode's classes takes milliseconds to make, and plain ASCII text never needs it. */
export function lazyPattern(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined
  return () => (pattern ??= new RegExp(source, flags))
}

/** As `matchAll`, which copies its pattern. That takes longer than a short search, and the copy may be compiled anew. */
export function allMatches(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}
