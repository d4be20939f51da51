import type { SurveyedTable } from '../core/survey.ts'

/** Where a table's rows are shown. */
export interface Link {
  template: string
  /** Why it may lead nowhere. Such a link is only suggested. */
  doubt?: string
}

/** For a column, the stored value of each label. */
export type ChoicesByColumn = Record<string, Record<string, string>>

/** A row of `django_content_type`. */
export interface ContentType {
  id: string
  app: string
  model: string
}

/** What can be told about an application from its tables. */
export interface Framework {
  /** Where its development server usually is. */
  origins?: string[]
  /** What its rows are, if the table's name has more than that. */
  nameOf?(table: SurveyedTable): string | undefined
  choicesOf?(table: SurveyedTable): ChoicesByColumn | undefined
  contentTypeOf?(table: SurveyedTable): ContentType | undefined
  linkOf?(table: SurveyedTable): Link | undefined
  /** What could not be known about links, and how to fix that. */
  advice?: string
}
