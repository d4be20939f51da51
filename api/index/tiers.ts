// The lookups that answer a query: one for each rank that a doc can have, best first.
import type { Query } from '../core/query.ts'
import type { Zone } from '../text/document.ts'
import { FIT, type Ladder, type Rung } from '../text/fit.ts'
import { foldCase } from '../text/literal.ts'
import { type Match, otherZones, RANK } from '../text/match.ts'
import { nameKey } from '../text/names.ts'
import { anyOf, type Expression, type Expressions, NO_DOC } from './expression.ts'
import type { Tier } from './file/candidates.ts'
import { idTerm, nameTerm, wholeTitleTerm } from './file/format.ts'

export function tiersOf(query: Query, isProse: boolean, expressions: Expressions): Tier[] {
  const { match } = query
  const tiers = match.by === 'fit' ? ladderTiers(match, expressions) : matchTiers(match, query, isProse, expressions)
  return tiers.filter(({ expression }) => expression !== NO_DOC)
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

function ladderTiers({ id, rungs }: Ladder, expressions: Expressions): Tier[] {
  const expressionOf = ({ match, zones, name }: Rung): Expression => {
    const within = expressions.within(match, zones)
    return name && within !== NO_DOC ? zones.map(zone => nameTerm(zone, nameKey(name.text))).join(' OR ') : within
  }
  const tiers = rungs.map((rung): Tier => ({
    rank: rung.rank,
    expression: expressionOf(rung),
    isOfTitle: rung.zones.every(zone => zone === 'title'),
  }))
  return id ? [{ rank: FIT.id, expression: `"${idTerm(id)}"` }, ...tiers] : tiers
}
