// One row's searched texts, at more length than a search gives.
import { SourceError } from '../errors.ts'
import type { Database } from './database.ts'
import { leavesOf, type Text } from './description.ts'
import type { RowSql } from './row-sql.ts'
import { allOf, literal } from './sql.ts'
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
  parts: Part[]
}

/** Undefined for a row that search would not show. `needles` are tried in turn, to choose each text's stretch. */
export async function readPreview(
  database: Database,
  table: TableSql,
  wanted: { id: string; needles: string[] },
  signal: AbortSignal,
): Promise<PreviewRow | undefined> {
  try {
    const values = [wanted.needles, wanted.id, wanted.id]
    return (await database.read<PreviewRow>({ text: statement(table), values }, signal))[0]
  } catch (error) {
    // The id is no value of its column's type.
    if (error instanceof SourceError && error.sqlState?.startsWith('22')) return undefined
    throw error
  }
}

function statement(table: TableSql): string {
  const { description, row, id } = table
  const read = (from: RowSql, text: Text): string => from.text(text).lines ?? from.text(text).shown
  const title = row.text(description.title).shown
  const ofChildren = table.children.map(({ description: child, row }) => `(
    SELECT string_agg(concat_ws(chr(10), ${child.fields.map(text => read(row, text)).join(', ')}), repeat(chr(10), 2)
      ORDER BY ${[...row.newestFirst(), row.value(child.parent)].join(', ')})
    FROM ${row.from()} WHERE ${row.value(child.parent)} = ${id})`)
  const parts: [name: string, role: Part['role'], content: string][] = [
    ...description.titleIsProse ? [description.title] : [],
    ...description.fields,
    ...description.meta ?? [],
  ].map(text => [
    nameOf(text),
    text === description.title ? 'title' : description.fields.includes(text) ? 'body' : 'meta',
    read(row, text),
  ])
  for (const [place, child] of table.children.entries()) {
    parts.push([child.description.label ?? child.description.table.name, 'body', ofChildren[place] ?? ''])
  }
  const rows = parts.map(([name, role, content]) => `(${literal(name)}, '${role}', ${content} || '')`)

  // $2 takes the column's type, so the key's index is used.
  return `
    SELECT left(${title}, ${PREVIEW_LENGTH}) AS title, ${row.epoch()} AS time, (
      SELECT coalesce(json_agg(json_build_object(
        'name', name, 'role', role, 'text', substr(content, start, ${PREVIEW_LENGTH}),
        'before', start > 1, 'after', length(content) >= start + ${PREVIEW_LENGTH})), '[]')
      FROM (VALUES ${[...rows, `('', '', '')`].join(', ')}) AS part(name, role, content), LATERAL (
        SELECT CASE WHEN at > ${PREVIEW_LENGTH - PREVIEW_LEAD} THEN at - ${PREVIEW_LEAD} ELSE 1 END AS start
        FROM (SELECT (
          SELECT at FROM unnest($1::text[]) AS needle, strpos(lower(content), lower(needle)) AS at WHERE at > 0 LIMIT 1
        ) OFFSET 0) AS found(at) OFFSET 0
      ) AS stretch
      WHERE content <> ''
    ) AS parts
    FROM ${row.from()} WHERE ${allOf([`${id} = $2`, `${id}::text = $3::text`])} LIMIT 1`
}

function nameOf(text: Text): string {
  return leavesOf(text).map(leaf => ('path' in leaf && leaf.path?.at(-1)) || leaf.column).join(' ')
}
