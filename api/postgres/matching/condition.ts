import { SQL_SEPARATOR } from '../../text/words.ts'
import type { Call } from '../call.ts'
import { needleTerms, type RankTerms, wordTerms } from '../indexes/terms.ts'
import type { Needles } from '../needles.ts'
import type { PlainMatch } from '../query.ts'
import { anyOf } from '../sql.ts'
import type { TableSql } from '../table-sql.ts'
import { boundedPattern, LiteralSql, literalValues, shapeOf } from './literal-sql.ts'
import { RowTexts, WordsSql, wordValues } from './words-sql.ts'

/** A match as a condition, for a statement that tests several. */
export interface Condition {
  /** All of the match that the SQL depends on. */
  shape: string
  values: Record<string, unknown>
  terms(): RankTerms
  inRow(table: TableSql): string
  /** Null if the text does not match, else whether it has the query itself on word boundaries. */
  exactness(table: TableSql, text: string): string
}

export function conditionsOf(matches: PlainMatch[], needles: Needles, call: Call): Promise<Condition[]> {
  return Promise.all(
    matches.map(async (match, place): Promise<Condition> => {
      const prefix = `match ${place}: `
      const prefixed = (values: object): Record<string, unknown> =>
        Object.fromEntries(Object.entries(values).map(([name, value]) => [prefix + name, value]))

      if (match.by === 'words') {
        const inText = (table: TableSql, text: string): string =>
          new WordsSql(table, table.parameters.prefixed(prefix)).hasAll(text)
        return {
          shape: 'words',
          values: prefixed(wordValues(match.words)),
          terms: () => wordTerms(match.words.map(({ text }) => text)),
          exactness: (table, text) => `CASE WHEN ${inText(table, text)} THEN false END`,
          inRow(table) {
            const texts = new RowTexts(table)
            return inText(table, texts.whole(texts.children()))
          },
        }
      }

      const lowered = await needles.of(match, call)
      const needle = lowered.text
      const shape = shapeOf(lowered)
      const matcher = (table: TableSql): LiteralSql => new LiteralSql(shape, table.parameters.prefixed(prefix))
      return {
        shape: JSON.stringify(shape),
        values: prefixed({ ...literalValues(needle), bounded: boundedPattern(needle, SQL_SEPARATOR) }),
        terms: () => needleTerms(needle),
        exactness: (table, text) => matcher(table).standsAlone(text),
        inRow: table =>
          anyOf([
            ...[table.description.title, ...table.body].map(text => matcher(table).matches(table.row.text(text))),
            ...table.children.map(
              ({ description, row }) => `EXISTS (
          SELECT FROM ${row.from()} WHERE ${row.value(description.parent)} = ${table.id}
            AND ${anyOf(description.fields.map(text => matcher(table).matches(row.text(text))))})`,
            ),
          ]),
      }
    }),
  )
}
