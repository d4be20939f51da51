// One row's searched texts, at more length than a search gives.
import { SourceError } from '../errors.ts'
import type { Call } from './call.ts'
import { leavesOf, type Text } from './description.ts'
import type { RowSql } from './row-sql.ts'
import { allOf, literal } from './sql.ts'
import type { TableSearch } from './table-search.ts'
import type { TableSql } from './table-sql.ts'

export const PREVIEW_LENGTH = 4000
/** How much comes before a match that lies beyond the first stretch. */
export const PREVIEW_LEAD = 300

/** A stretch of one of a row's texts. */
export interface Part {
  name: string
  role: 'title' | 'body' | 'meta'
  text: string
  /** Whether the text goes on before the stretch, and after it. */
  before?: boolean
  after?: boolean
}

export interface PreviewRow {
  title: string | null
  time: number | null
  isDate?: boolean
  parts: Part[]
}

export interface Wanted {
  id: string
  butler: string
  source?: string
  /** They are tried in turn, to choose each text's stretch. */
  needles: string[]
}

/** What PostgreSQL says to an id that is no value of its column's type. */
const NOT_OF_ITS_TYPE = ['22P02', '22P05', '22003', '22007', '22008', '22009']

/** Undefined for a row that search would not show. */
export async function readPreview(search: TableSearch, wanted: Wanted, call: Call): Promise<PreviewRow | undefined> {
  const table = search.sql({ indexed: false, butlers: true })
  const text = statement(table)
  const values = table.parameters.pick({ ...wanted, key: wanted.id, butlers: [wanted.butler] })
  try {
    return (await search.open.database.read<PreviewRow>({ text, values, table: search.description.table }, call))[0]
  } catch (error) {
    if (error instanceof SourceError && NOT_OF_ITS_TYPE.includes(error.code ?? '')) return undefined
    throw error
  }
}

function statement(table: TableSql): string {
  const { description, row, id, parameters } = table
  const read = (from: RowSql, text: Text): string => from.text(text).lines ?? from.text(text).shown
  const title = row.text(description.title).shown
  const ofChildren = table.children.map(
    ({ description: child, row }) => `(
    SELECT string_agg(concat_ws(chr(10), ${child.fields.map(text => read(row, text)).join(', ')}), repeat(chr(10), 2)
      ORDER BY ${[...row.newestFirst(), row.value(child.parent)].join(', ')})
    FROM ${row.from()} WHERE ${row.value(child.parent)} = ${id})`,
  )
  const parts: [name: string, role: Part['role'], content: string][] = [
    ...(description.titleIsProse ? [description.title] : []),
    ...description.fields,
    ...(description.meta ?? []),
  ].map(text => [
    nameOf(text),
    text === description.title ? 'title' : description.fields.includes(text) ? 'body' : 'meta',
    read(row, text),
  ])
  for (const [place, child] of table.children.entries()) {
    parts.push([child.description.label ?? child.description.table.name, 'body', ofChildren[place] ?? ''])
  }
  const rows = parts.map(([name, role, content]) => `(${literal(name)}, '${role}', ${content} || '')`)

  // The first takes the column's type, so the key's index is used.
  const isWanted = [`${id} = ${parameters.bind('key')}`, `${id}::text = ${parameters.bind('id', 'text')}`]
  return `
    SELECT left(${title}, ${PREVIEW_LENGTH}) AS title, ${row.epoch()} AS time, (
      SELECT coalesce(json_agg(json_build_object(
        'name', name, 'role', role, 'text', substr(content, start, ${PREVIEW_LENGTH}),
        'before', start > 1, 'after', length(content) >= start + ${PREVIEW_LENGTH})), '[]')
      FROM (VALUES ${[...rows, `('', '', '')`].join(', ')}) AS part(name, role, content), LATERAL (
        SELECT CASE WHEN at > ${PREVIEW_LENGTH - PREVIEW_LEAD} THEN at - ${PREVIEW_LEAD} ELSE 1 END AS start
        FROM (SELECT (
          SELECT at FROM unnest(${parameters.bind('needles', 'text[]')}) AS needle,
            strpos(lower(content), lower(needle)) AS at WHERE at > 0 LIMIT 1
        ) OFFSET 0) AS found(at) OFFSET 0
      ) AS stretch
      WHERE content <> ''
    ) AS parts
    FROM ${row.from()} WHERE ${allOf([...isWanted, ...table.eligible])} LIMIT 1`
}

function nameOf(text: Text): string {
  return leavesOf(text)
    .map(leaf => ('path' in leaf && leaf.path?.at(-1)) || leaf.column)
    .join(' ')
}
