// JSON as text, in SQL. It happens in the database so that a secret never decides a match and never leaves.
import { type SecretNames, SHOWN_FOR_SECRET } from '../text/secrets.ts'
import { literal } from './sql.ts'

// Control characters stand in for what is not the row's own text, so that no ordinary query matches it.
const HIDDEN = 'chr(127)'
const BETWEEN_TAGS = 'chr(30)'
export const BETWEEN_TEXTS = `' ' || chr(31) || ' '`

/** Turns those stand-ins into what a reader sees. */
export function forDisplay(text: string): string {
  return text.replaceAll('\x7F', SHOWN_FOR_SECRET).replaceAll('\x1E', ', ').replaceAll(' \x1F ', ' · ')
}

/** Whether JSON would store some of this text escaped. */
export function hasEscapes(text: string): boolean {
  return JSON.stringify(text).length !== text.length + 2
}

/** JSON text with its escapes undone: the whole is made one JSON string, and PostgreSQL reads that. */
export function unescaped(jsonText: string): string {
  const body = String.raw`replace(replace(replace(${jsonText}, E'\\\\', E'\\u005c'), E'\\"', '"'), '"', E'\\"')`
  return `(('"' || ${body} || '"')::jsonb #>> '{}')`
}

/** A `json` value as `jsonb`, which refuses the escapes for NUL and for half a surrogate pair. */
export function jsonAsJsonb(json: string): string {
  const kept = String.raw`\\\\\\\\|\\\\ud[89ab]..\\\\ud[c-f]..`
  const refused = String.raw`\\\\u0000|\\\\ud[89a-f]..`
  return String.raw`regexp_replace(${json}::text, E'(${kept})|${refused}', E'\\1', 'gi')::jsonb`
}

/** A `json` value in which each number that `jsonb` has no room for, such as 1e200000, is a string. */
export function withHugeNumbersQuoted(json: string): string {
  const huge = String.raw`-?[0-9.]+[eE][-+]?[0-9]{3,}|-?[0-9.]{255}[-+0-9.eE]*`
  const text = String.raw`"(?:[^"\\]|\\.)*"`
  // Valid JSON has no raw control character, so one can stand for the quotes until the strings have been passed.
  const marked = `regexp_replace(${json}::text, ${literal(`(${text})|(${huge})`)}, ${literal('\\1\x01\\2\x01')}, 'g')`
  const quoted = `replace(replace(${marked}, repeat(chr(1), 2), ''), chr(1), '"')`
  return `(CASE WHEN ${json}::text ~ ${literal(huge)} THEN ${quoted} ELSE ${json}::text END)`
}

/** The strings of a `jsonb` chat message's parts that are text, as a JSON array. An image's or a file's data is left out. */
export function textParts(message: string): string {
  return `jsonb_path_query_array(${message}, 'lax $.content[*] ? (@.type == "text").text ? (@.type() == "string")')`
}

export class Secrets {
  /** SQL for the pattern of a secret name. */
  readonly pattern: string
  /** SQL for a JSON path that finds members with such a name. */
  readonly path: string

  /** `stored` names a function that does what `withoutSecrets` does, and is far quicker to start a statement with. */
  constructor(
    readonly names: SecretNames,
    private readonly stored?: string,
  ) {
    const { pattern } = names
    const path = `strict $.** ? (@.type() == "object").keyvalue() ? (@.key like_regex ${JSON.stringify(pattern)} flag "i")`
    this.pattern = literal(pattern)
    this.path = `${literal(path)}::jsonpath`
  }

  isSecret(name: string): string {
    return `${name} ~* ${this.pattern}`
  }

  /** The text of a `jsonb` value, with whatever stands under a secret name left out. */
  visibleText(json: string): string {
    const rewritten = this.stored ? `${this.stored}(${json}, ${this.pattern})` : withoutSecrets(json, this.pattern)
    return `CASE WHEN ${json} @? ${this.path} THEN ${rewritten} ELSE ${json}::text END`
  }

  /** An object as `name: value` lines, a string without its quotes, and anything else as it is printed. */
  visibleLines(json: string): string {
    const readable = (value: string): string =>
      `CASE jsonb_typeof(${value}) WHEN 'string' THEN ${value} #>> '{}' ELSE ${unescaped(this.visibleText(value))} END`
    return `CASE jsonb_typeof(${json}) WHEN 'object' THEN (
      SELECT string_agg(
        line.name || ': ' || CASE WHEN ${this.isSecret('line.name')} THEN ${HIDDEN} ELSE ${readable('line.content')} END, chr(10))
      FROM jsonb_each(${json}) AS line(name, content)) ELSE ${readable(json)} END`
  }

  /** The strings and numbers at any depth, as one text. */
  visibleValues(json: string): string {
    const token = literal(String.raw`("(?:[^"\\]|\\.)*"|-?[0-9][0-9.]*)(:?)`)
    return `(
      SELECT string_agg(token[1]::jsonb #>> '{}', ${BETWEEN_TAGS})
      FROM regexp_matches(${this.visibleText(json)}, ${token}, 'g') AS token WHERE token[2] = '')`
  }

  /** The elements of a `jsonb` array as one text. Any other value counts as an array of one. */
  visibleElements(json: string): string {
    return `(
      SELECT string_agg(
        CASE jsonb_typeof(element) WHEN 'string' THEN element #>> '{}' ELSE ${this.visibleText('element')} END,
        ${BETWEEN_TAGS})
      FROM jsonb_path_query(${json}, 'lax $[*] ? (@.type() != "null")') AS element)`
  }
}

/** Walks the value and prints it as PostgreSQL would. Each part is some punctuation and then a value, if any. */
export function withoutSecrets(json: string, pattern: string): string {
  const comma = `CASE WHEN n > 1 THEN ', ' ELSE '' END`
  const ifA = (type: string): string => `CASE jsonb_typeof(part.value) WHEN '${type}' THEN part.value END`
  return `(
    WITH RECURSIVE part(place, lead, value) AS (
      SELECT '{}'::bigint[], '' COLLATE "default", ${json}::jsonb
      UNION ALL
      SELECT part.place || inside.n, inside.lead, inside.value FROM part, LATERAL (
        SELECT n, ${comma} || to_jsonb(key)::text || ': ' || CASE WHEN secret THEN ${HIDDEN} ELSE '' END,
          CASE WHEN NOT secret THEN member.value END
        FROM jsonb_each(${ifA('object')}) WITH ORDINALITY AS member(key, value, n),
          LATERAL (SELECT key ~* ${pattern} AS secret) AS name
        UNION ALL
        SELECT n, ${comma}, item.value FROM jsonb_array_elements(${ifA('array')}) WITH ORDINALITY AS item(value, n)
        UNION ALL
        SELECT 2147483647, CASE jsonb_typeof(part.value) WHEN 'object' THEN '}' ELSE ']' END, NULL
        WHERE jsonb_typeof(part.value) IN ('object', 'array')
      ) AS inside(n, lead, value))
    SELECT string_agg(lead || CASE jsonb_typeof(value)
      WHEN 'object' THEN '{' WHEN 'array' THEN '[' ELSE coalesce(value::text, '') END, '' ORDER BY place)
    FROM part)`
}
