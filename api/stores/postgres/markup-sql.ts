// Near enough what a reader sees of markup that a pattern can pass over rows. text/formats/ does the real parsing.
import type { Format } from '../../text/formats/formats.ts'
import { ANY_LETTER, UNKNOWN_TEXT, UNSEEN } from './patterns.ts'
import { literal } from './sql.ts'

const TAG_OR_MARK = String.raw`<[^<>]*>|\]\([^()]*\)|&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[mn]dash|hellip);`
const ENTITY = '&#?[a-zA-Z0-9]+;?'
const ENTITY_IN_CAPTION = String.raw`(?:alt|caption|filename|content|attributes)=\\?["'][^"]*&`
const TEXT_NODE = String.raw`"(?:text|insert)"\s*:\s*"((?:[^"\\]|\\.)*)"`

/** The text as it is stored, and after it the same with its words in one piece. */
export function withoutMarkup(text: string, format: Format | undefined): string {
  if (!format) return text
  const nodes = `(SELECT string_agg(node[1], ${UNSEEN}) FROM regexp_matches(stored, ${literal(TEXT_NODE)}, 'g') AS nodes(node))`
  const both = format === 'richtext' ? `concat_ws(chr(2), stored, ${nodes})` : 'stored'
  const withoutTags = `regexp_replace(${both}, ${literal(TAG_OR_MARK)}, ${UNSEEN}, 'g')`
  // An entity stands for two letters at most, as `&szlig;` does.
  const plain = `regexp_replace(${withoutTags}, ${literal(ENTITY)}, repeat(${ANY_LETTER}, 2), 'g')`
  const hasEscapes = format === 'html' || format === 'markdown' ? 'false' : `stored ~ ${literal(String.raw`\\u`)}`
  return `(SELECT CASE WHEN ${hasEscapes} OR stored ~ ${literal(ENTITY_IN_CAPTION)} THEN ${UNKNOWN_TEXT}
    ELSE concat_ws(chr(2), stored, ${plain}) END
    FROM (SELECT ${text} OFFSET 0) AS once(stored))`
}
