import type { RankTerms } from '../indexes/terms.ts'
import type { TableSql } from '../table-sql.ts'

/** How one kind of matching searches any table for one query. */
export interface Plan {
  /** All of the query that the statement's text depends on. */
  shape: string
  statement(table: TableSql): string
  /** The statement's own parameters. */
  values: Record<string, unknown>
  /** For a statement that takes the steps of indexes/steps.ts. */
  steps?: { terms: RankTerms; oneTitleRank: boolean; rare?: boolean }
}
