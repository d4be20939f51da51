import type { Row } from '../../core/row.ts'

/** A named text of a row. */
export interface Part {
  name: string
  text: string
  /** It is shown at length only if no other part can be. */
  isMinor?: boolean
}

/** The texts of one name, as a child table's are, make one part. */
export function partsOf({ name: called, title, fields }: Row): Part[] {
  const parts = new Map<string, Part>(called ? [['type', { name: 'type', text: title, isMinor: true }]] : [])
  for (const { name, role, isAside, text, lines } of fields.filter(field => field.text && field.text !== called)) {
    const earlier = parts.get(name)?.text
    const own = lines?.() ?? text
    parts.set(name, { name, text: earlier ? `${earlier}\n\n${own}` : own, isMinor: role === 'meta' || isAside })
  }
  return [...parts.values()]
}
