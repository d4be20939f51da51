// `literal`, as docs/matching.md describes it.
import { inOrder, lower } from './rows.ts'

export function hasAsTyped(row, q) {
  return [...row.texts, ...row.printed].some(text => text.includes(lower(q)))
}

function rankOf(row, q) {
  const [{ title }, typed] = [row, lower(q)]
  if (!title.includes(typed)) return hasAsTyped(row, q) ? 4 : undefined
  if (title === typed || row.isProse) return 1
  const places = [...Array(title.length).keys()].filter(at => title.startsWith(typed, at))
  return places.some(at => !/[\p{Alphabetic}\p{Nd}]$/u.test(title.slice(0, at))) ? 2 : 3
}

export function literal(rows, q) {
  return inOrder(rows, row => rankOf(row, q))
}
