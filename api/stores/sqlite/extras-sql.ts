// SQL for a message's attachments and tools. Only their names leave the file.
import type { ExtraKind } from '../../contract/answers.ts'

/** For each kind, what `StoredExtras` has of it. `message` is a column of JSON, which may be malformed. */
export function extrasSql(message: string): Record<ExtraKind, string> {
  const each = (path: string, test: string, select: string): string => `
    iif(json_type(${message}, '${path}') = 'array', (
      SELECT nullif(json_group_array(${select}), '[]') FROM json_each(jsonb(${message}), '${path}')
      WHERE iif(type = 'object', ${test}, 0)), NULL)`
  // Looking for a word takes a fraction of the time that parsing does.
  const ifAny = (words: string[], sql: string): string =>
    `iif(${words.map(word => `instr(${message}, '"${word}"')`).join(' OR ')}, iif(json_valid(${message}, 10), ${sql}, NULL), NULL)`

  const attachment = `json_array(value -> 'filename', value -> 'mimeType')`
  return {
    attachment: ifAny(['image', 'file'], each('$.content', `value ->> 'type' IN ('image', 'file')`, attachment)),
    tool_call: ifAny(
      ['toolCalls'],
      each('$.toolCalls', '1', `json(ifnull(value -> '$.function.name', value -> 'name'))`),
    ),
    tool_result: ifAny(['tool'], `iif(${message} ->> 'role' = 'tool', json_array(${message} -> 'name'), NULL)`),
  }
}
