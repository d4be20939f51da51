import type { SurveyedTable, Surveyor } from '../core/survey.ts'
import { looksLikeCredential } from './credentials.ts'
import { DJANGO_RECORDS } from './django.ts'
import { reasonByName } from './left-out.ts'

export const SAMPLE_ROWS = 100
const DJANGO_ROWS = 10_000

/** The same tables, with a few rows of those that may be searched. No column that is named like a credential is read. */
export async function survey(
  surveyor: Surveyor,
  tables: SurveyedTable[],
  named: SurveyedTable[],
): Promise<SurveyedTable[]> {
  const surveyed: SurveyedTable[] = []
  for (const table of tables) {
    const ofDjango = DJANGO_RECORDS.get(table.name)
    const mayBeSearched = named.includes(table) || reasonByName(table, tables) === undefined
    const columns = table.columns
      .filter(({ kind, isReadable }) => isReadable && !['binary', 'decimal', 'other'].includes(kind))
      .map(({ name }) => name)
      .filter(name => ofDjango?.includes(name) ?? (mayBeSearched && !looksLikeCredential(name)))
    const rows = ofDjango ? DJANGO_ROWS : SAMPLE_ROWS
    surveyed.push({ ...table, sample: columns.length > 0 ? await surveyor.sample(table, columns, rows) : undefined })
  }
  return surveyed
}
