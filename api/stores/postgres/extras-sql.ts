// SQL for a message's attachments and tools. Only their names leave the database.
import type { ExtraKind } from '../../contract/answers.ts'
import type { ExtrasPlace } from '../../core/description.ts'
import type { RelationSql } from './relation-sql.ts'
import { literal } from './sql.ts'

const IS_OBJECT = '@.type() == "object"'
const TOOL_NAME = `coalesce(item #> '{function,name}', item -> 'name')`

/** For each kind that can be there, what `StoredExtras` has of it. */
export function extrasSql({ column, holds }: ExtrasPlace, relation: RelationSql): Partial<Record<ExtraKind, string>> {
  const json = `${relation.column(column)}::jsonb`
  // Silent, so that a row of another shape has nothing rather than failing the statement.
  const each = (path: string, select: string): string =>
    `(SELECT jsonb_agg(${select})::text FROM jsonb_path_query(${json}, ${literal(`strict ${path}`)}, '{}', true) AS found(item))`

  if (holds === 'tool calls') {
    return {
      tool_call: each(`$[*] ? (${IS_OBJECT})`, TOOL_NAME),
      tool_result: each('$[*] ? (@.result.type() != "null")', TOOL_NAME),
    }
  }
  return {
    attachment: each(
      '$.content[*] ? (@.type == "image" || @.type == "file")',
      `jsonb_build_array(item -> 'filename', item -> 'mimeType')`,
    ),
    tool_call: each(`$.toolCalls[*] ? (${IS_OBJECT})`, TOOL_NAME),
    tool_result: `(CASE WHEN ${json} ->> 'role' = 'tool' THEN jsonb_build_array(${json} -> 'name')::text END)`,
  }
}
