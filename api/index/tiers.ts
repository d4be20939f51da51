// The lookups that answer a query: one for each rank that a doc can have, best first.
import { filterKeysOf, type FilterTest, type TableFilter } from '../core/filters.ts'
import type { Query } from '../core/query.ts'
import type { Table } from '../core/source.ts'
import { SHOWN_ZONES, type Zone } from '../text/document.ts'
import { FIT, type Ladder, type Rung } from '../text/fit.ts'
import { foldCase } from '../text/literal.ts'
import { type Match, otherZones, RANK } from '../text/match.ts'
import { anyOf, type Expression, type Expressions, NO_DOC } from './expression.ts'
import type { Tier } from './file/candidates.ts'
import { filterTerm, idTerm, nameTerm, wholeTitleTerm } from './file/format.ts'

/** So few docs are all judged sooner than they are looked up rank by rank. */
const FEW_DOCS = 16

/** `passing` is the expression for the query's filters. */
export function tiersOf(
  query: Query,
  { proseTitle, isFoundById }: Table,
  expressions: Expressions,
  passing: Expression,
): Tier[] {
  const { match } = query
  const tiers =
    match.by === 'fit'
      ? ladderTiers(match, isFoundById ? match.id : undefined, expressions)
      : matchTiers(match, query, proseTitle !== undefined, expressions)
  return tiers
    .map(tier => ({ ...tier, expression: both(tier.expression, passing) }))
    .filter(({ expression }) => expression !== NO_DOC)
}

/** Finds at least the docs that pass the tests. */
export function filterExpression(filters: TableFilter[], tests: FilterTest[]): Expression {
  return tests
    .map(({ name, values }) => {
      const keys = filters.flatMap(filter => (filter.name === name ? filterKeysOf(filter.type, values) : []))
      return keys.map(key => filterTerm(name, key)).join(' OR ')
    })
    .reduce(both, undefined)
}

function both(a: Expression, b: Expression): Expression {
  if (a === undefined || b === undefined) return a ?? b
  return a === NO_DOC || b === NO_DOC ? NO_DOC : `(${a}) AND (${b})`
}

function matchTiers(
  match: Match,
  { coverage, proseRank = RANK.equalsTitle }: Query,
  isProse: boolean,
  expressions: Expressions,
): Tier[] {
  const hasMarkup = match.by === 'literal' && match.asStored && expressions.hasMarkup
  const title: Zone[] = hasMarkup ? ['title', 'storedTitle'] : ['title']
  const others: Zone[] = [...otherZones(match.by, coverage), ...(hasMarkup ? (['storedRest'] as const) : [])]
  const inTitle = expressions.within(match, title)
  const ofTitle = (rank: number, expression: Expression): Tier => ({ rank, expression, isOfTitle: !hasMarkup })

  const tiers: Tier[] = []
  if (isProse || match.by === 'words') {
    tiers.push(ofTitle(isProse ? proseRank : RANK.equalsTitle, inTitle))
  } else if (inTitle !== NO_DOC) {
    const needle = foldCase(match.text)
    tiers.push(
      ofTitle(RANK.equalsTitle, wholeTitleTerm(needle)),
      ofTitle(RANK.startsTitleWord, anyOf(title.map(zone => expressions.literal(needle, zone, 'at a word start')))),
      ofTitle(RANK.inTitle, inTitle),
    )
  }
  if (others.length > 0) {
    tiers.push({
      rank: RANK.elsewhere,
      expression: expressions.within(match, match.by === 'words' ? [...title, ...others] : others),
    })
  }
  return tiers
}

function ladderTiers({ rungs, widest }: Ladder, id: string | undefined, expressions: Expressions): Tier[] {
  const byId = id ? [`"${idTerm(id)}"`] : []
  const byWords = widest.flatMap(match => (match.by === 'words' ? expressions.words(match.words, SHOWN_ZONES) : []))
  if (byWords.reduce((sum, { occurrences }) => sum + occurrences, 0) <= FEW_DOCS) {
    const asTyped = (zone: Zone): Expression[] =>
      rungs.flatMap(({ match, zones }) =>
        match.by === 'literal' && zones.includes(zone) ? [expressions.within(match, [zone])] : [],
      )
    const expression = anyOf([...byId, ...byWords.map(own => own.expression), ...SHOWN_ZONES.flatMap(asTyped)])
    // JSON's escapes can have the query in many docs whose words do not.
    const isAll = anyOf(asTyped('printed')) === NO_DOC
    if (isAll && expression !== undefined) return [{ rank: FIT.id, expression, isOfAllRanks: true }]
  }

  const expressionOf = ({ match, zones, name }: Rung): Expression => {
    const within = expressions.within(match, zones)
    return name && within !== NO_DOC ? zones.map(zone => nameTerm(zone, name.key)).join(' OR ') : within
  }
  const tiers = rungs.map((rung): Tier => ({
    rank: rung.rank,
    expression: expressionOf(rung),
    isOfTitle: rung.zones.every(zone => zone === 'title'),
  }))
  return [...byId.map(expression => ({ rank: FIT.id, expression })), ...tiers]
}
