/** A pattern of Unicode's classes takes milliseconds to make, in every thread, and plain ASCII text never needs it. */
export function lazyPattern(source: string, flags: string): () => RegExp {
  let pattern: RegExp | undefined
  return () => (pattern ??= new RegExp(source, flags))
}
