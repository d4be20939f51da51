// A row's text in the pieces that are embedded. A change here is a change of which texts have vectors.
import { createHash } from 'node:crypto'
import { forDisplay } from '../text/json.ts'
import type { Row } from './row.ts'

export interface Passage {
  /** 0 if it is of the row's title, and 1 if of its body. */
  part: number
  text: string
  /** What is sent for it: the text, under the row's title if that is a name. */
  input: string
  /** Of the input. Equal inputs share one vector. */
  digest: string
  /** The key of the child row that it is of, if only some callers may see that. */
  child?: string
}

/** As a table says it. */
interface TitleKind {
  proseTitle?: string
}

export const DIGEST_LENGTH = 22
/** In UTF-8, which goes with a model's tokens better than characters do. Small models take 256 or 512 of those. */
const PASSAGE_BYTES = 1000
const HEADING_BYTES = 200
/** Of a title, and of a body. */
const MOST_PASSAGES = 200
/** Where a passage ends, in order of preference: a paragraph, a sentence or a line, a word. */
const ENDS = [/^.*\n\s*\n/s, /^.*(?:[.!?]\s|[。！？\n])/s, /^.*\s/s]

export function passagesOf(row: Pick<Row, 'title' | 'fields'>, { proseTitle }: TitleKind): Passage[] {
  const texts = row.fields.filter(({ role, text }) => role === 'body' && text.trim())
  const textOf = (child?: string): string => texts.flatMap(own => (own.child === child ? own.text : [])).join('\n')
  const body = textOf()
  const passage = (part: number, text: string, heading = ''): Passage => {
    const input = `${heading}\n${text}`.trim().toWellFormed()
    return { part, text, input, digest: createHash('sha256').update(input).digest('base64url').slice(0, DIGEST_LENGTH) }
  }
  const titles = cut(row.title, PASSAGE_BYTES)
  const [heading, ...overflow] = cut(row.title, HEADING_BYTES)
  const isHeading = proseTitle === undefined && body !== '' && overflow.length === 0
  return [
    ...(isHeading ? [] : titles.map(text => passage(0, text))),
    ...cut(body, PASSAGE_BYTES).map(text => passage(1, text, isHeading ? heading : '')),
    // By themselves, or a caller who may not see them would still find the row by them.
    ...[...new Set(texts.flatMap(({ child }) => child ?? []))].flatMap(child =>
      cut(textOf(child), PASSAGE_BYTES).map(text => ({ ...passage(1, text), child })),
    ),
  ]
}

/** The text of the passage with this digest, if the row still has it. */
export function passageText(row: Row, table: TitleKind, digest: string): string | undefined {
  return passagesOf(row, table).find(passage => passage.digest === digest)?.text
}

function cut(text: string, bytes: number): string[] {
  const pieces: string[] = []
  for (let rest = forDisplay(text).trim(); rest !== '' && pieces.length < MOST_PASSAGES;) {
    const { read } = new TextEncoder().encodeInto(rest.slice(0, bytes + 1), new Uint8Array(bytes))
    const fitting = rest.slice(0, read)
    const ends = read < rest.length ? ENDS.map(end => end.exec(fitting)?.[0].length ?? 0) : []
    const length = ends.find(end => end > read / 2) ?? read
    pieces.push(rest.slice(0, length).trimEnd())
    rest = rest.slice(length).trimStart()
  }
  return pieces
}
