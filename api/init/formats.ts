import type { Database } from '../stores/postgres/database.ts'
import { sampleValues, type SurveyedTable } from '../stores/postgres/survey.ts'
import type { Format } from '../text/formats/formats.ts'
import { guessFormat } from '../text/formats/guess.ts'
import { looksLikeCredential, reasonToLeaveOut } from './left-out.ts'

export type Formats = Map<SurveyedTable, Map<string, Format>>

/** Reads a few rows of each table that may be searched, and none of its credentials. */
export async function sampleFormats(database: Database, tables: SurveyedTable[]): Promise<Formats> {
  const formats: Formats = new Map()
  for (const table of tables.filter(own => reasonToLeaveOut(own, tables) === undefined)) {
    const columns = table.columns.filter(
      ({ name, type }) => ['text', 'json', 'jsonb'].includes(type) && !looksLikeCredential(name),
    )
    const samples = await sampleValues(
      database,
      table,
      columns.map(({ name }) => name),
    )
    const found = columns.flatMap(({ name, type }, place) => {
      const format = guessFormat(samples[place] ?? [], type !== 'text')
      return format ? [[name, format] as const] : []
    })
    formats.set(table, new Map(found))
  }
  return formats
}
