// The one result that fits best, over all categories.
import { fold } from '../text/fold.ts'
import { foldCase } from '../text/literal.ts'
import { isOfTitle } from '../text/match.ts'
import type { ReadHit } from './hits.ts'

/** Of those that fit equally, the one that comes first in `hits`. */
export function bestOf(hits: ReadHit[], query: string): ReadHit | undefined {
  const typed = foldCase(query)
  const marksOf = ({ step, row, table, rank, rule }: ReadHit): number[] => {
    const isProse = table.proseTitle !== undefined
    const title = isProse ? '' : foldCase(row.title)
    const startsSo = !isProse && fold(title.slice(0, 4 * typed.length)).startsWith(fold(typed))
    const isInName = !isProse && isOfTitle(rule)
    // Rows that fit equally come newest first, but of names the nearest is more likely meant.
    return [
      step.fitOf?.(row, table, rank) ?? rank,
      Number(isProse),
      Number(!startsSo),
      isInName ? title.length : 0,
      Number(isInName && !title.includes(typed)),
    ]
  }
  const compare = (a: number[], b: number[]): number => a.map((mark, at) => mark - (b[at] ?? 0)).find(Boolean) ?? 0
  // Some of the words say less than the meaning of them all.
  const hasMeaning = hits.some(({ step }) => step.matchedBy === 'semantic')
  // A category's rows by meaning are in the order of the fusion, which knows more than their similarity does.
  const firstNear = ({ source }: ReadHit): ReadHit | undefined =>
    hits.find(hit => hit.step.matchedBy === 'semantic' && hit.source.category === source.category)
  const rivals = hits.filter(hit =>
    hit.step.matchedBy === 'semantic' ? hit === firstNear(hit) : !hasMeaning || hit.step.matchedBy !== 'ranked',
  )
  return rivals.map(hit => ({ hit, marks: marksOf(hit) })).sort((a, b) => compare(a.marks, b.marks))[0]?.hit
}
