import type { MatchedBy } from '../contract/answers.ts'
import type { Call } from '../core/call.ts'
import type { Row } from '../core/row.ts'
import { textsIn } from '../core/searched-fields.ts'
import type { Source, Table } from '../core/source.ts'
import { activeFirst, bestByTiers, type Found, type Wanted } from '../index/best-docs.ts'
import type { IndexView } from '../index/view.ts'
import { type Coverage, coveredRoles, FIELDS } from '../text/fields.ts'
import { foldCase } from '../text/literal.ts'
import { inLanguage, type Match, type Rule, ruleOf, type Tier } from '../text/match.ts'
import type { ParsedQuery } from '../text/query.ts'
import { FIT, plainTiers, RANK, smartTiers } from '../text/tiers.ts'

/** Less than lies between any two tiers. */
export const KIND_HANDICAP = 0.25

/** One way to read the query, and so to find rows and to rank them. */
export interface Step {
  /** `words` stands for `literal` too, in a step that finds both. */
  matchedBy: MatchedBy
  coverage?: Coverage
  /** A table's best docs. One that is found by meaning has the digest of its nearest passage. */
  best(view: IndexView, wanted: Wanted, call: Call, source: Source): Promise<(Found & { digest?: string })[]>
  /** What to highlight in a row. */
  matchIn(row: Row, table: Table, rule: Rule): Match
  /** How well a row with this rank fits beside those of other categories and steps. Lower is better. */
  fitOf?(row: Row, table: Table, rank: number): number
}

/** What an endpoint may ask of every step. */
export interface StepOptions {
  /** Default: full. */
  coverage?: Coverage
  /** Rows that match any of these belong to an earlier step. */
  except?: Match[]
  /** The one rank of a title that is running text. Default: the first. */
  proseRank?: number
}

/** Every row, newest first. */
export const listStep: Step = {
  matchedBy: 'literal',
  best: (view, wanted, call) => bestByTiers(view, [{ rank: 0, words: [], fields: 0 }], wanted, call),
  matchIn: () => ({ by: 'words', words: [] }),
}

/** In the spec's order. */
export function matchStep(match: Match, matchedBy: MatchedBy, options: StepOptions = {}): Step {
  const { coverage, except = [], proseRank = RANK.equalsTitle } = options
  const earlier = except.map(own => ruleOf(own, coveredRoles(coverage)))
  const [ofNames = [], ofProse = []] = [undefined, proseRank].map(rank =>
    plainTiers(match, coverage, rank).map(tier => ({ ...tier, unless: [...(tier.unless ?? []), ...earlier] })),
  )
  return {
    matchedBy,
    coverage,
    best: (view, wanted, call) =>
      activeFirst(view, view.table.proseTitle === undefined ? ofNames : ofProse, wanted, call),
    matchIn: (_, { language }) => inLanguage(match, language),
  }
}

/** `handicap` is added to its rows' ranks where they are compared with those of other steps. */
export function tiersStep(tiers: Tier[], match: Match, matchedBy: MatchedBy, handicap = (): number => 0): Step {
  const tiersOf = ({ proseTitle, hasNumbers }: Table): Tier[] =>
    tiers.filter(({ isForNames, columns }) => !(isForNames && proseTitle !== undefined) && !(hasNumbers && columns?.id))
  return {
    matchedBy,
    best: (view, wanted, call) => activeFirst(view, tiersOf(view.table), wanted, call),
    matchIn: (_, { language }, { shown }) => inLanguage(shown ? { by: 'words', words: shown } : match, language),
    fitOf(_, table, rank) {
      // Running text that mentions a name comes after every record that is called so.
      const isMention = table.proseTitle !== undefined && matchedBy !== 'ranked' && rank < FIT.inRow
      return handicap() + (isMention ? FIT.inRow - 1 + rank / FIT.inRow : rank)
    },
  }
}

/** The rows that have the query as it is typed, or all its words. */
export function smartStep(query: ParsedQuery): Step {
  const step = tiersStep(smartTiers(query), { by: 'words', words: query.words }, 'words')
  const typed = foldCase(query.text)
  const hasAsTyped = (row: Row): boolean =>
    textsIn(row, FIELDS.shown | FIELDS.escaped).some(text => foldCase(text).includes(typed))
  return {
    ...step,
    matchIn: (row, table, rule) =>
      hasAsTyped(row) ? { by: 'literal', text: query.text } : step.matchIn(row, table, rule),
  }
}

/** For the rest of a query that starts with its category's name. A row that has all of the query fits a little better. */
export function kindStep(rest: ParsedQuery): Step {
  return tiersStep(smartTiers(rest), { by: 'words', words: rest.words }, 'words', () => KIND_HANDICAP)
}
