// One result whole, a page at a time.
import { recordRequest, type RecordResponse } from '../../contract/reading.ts'
import { Refusal, ValidationError } from '../../core/errors.ts'
import type { Row } from '../../core/row.ts'
import type { Table } from '../../core/source.ts'
import { cutTitle } from '../../text/excerpt.ts'
import { forDisplay } from '../../text/json.ts'
import { PAGE_ROOM, stretchFrom } from '../../text/paging.ts'
import type { SecretNames } from '../../text/secrets.ts'
import { parse } from '../parse.ts'
import { timeAndDate, titleLengthOf } from '../result.ts'
import type { Scope } from '../scope.ts'
import { findRow } from './find-row.ts'
import { partsOf } from './parts.ts'
import { messagesOf } from './transcript.ts'

export async function readRecord(scope: Scope, parameters: unknown): Promise<RecordResponse> {
  const { offset, ...address } = parse(recordRequest, parameters)
  const categories = scope.inventory.categories.map(({ name }) => name)
  if (!categories.includes(address.category))
    throw new Refusal('NOT_FOUND', `There is no such category; there are ${categories.join(', ') || 'none'}`)
  const { row, table } = await findRow(scope, address, { withMessage: true })
  const wholeTitle = forDisplay(row.name ?? (row.title || row.id))
  const title = cutTitle(wholeTitle, [], titleLengthOf(table)).text
  const whole = textOf(row, table, title === wholeTitle ? '' : wholeTitle, scope.context.secrets)
  if (offset > whole.length) throw new ValidationError(`offset must be at most ${whole.length}, the text's length`)

  const text = stretchFrom(whole, offset, PAGE_ROOM)
  const end = offset + text.length
  return {
    ...address,
    source: table.name,
    // A message's title is only the start of its text.
    ...(row.message ? { sessionId: row.message.session } : { title }),
    ...timeAndDate(row, table),
    text,
    length: whole.length,
    hasMore: end < whole.length,
    ...(end < whole.length && { next: { offset: end } }),
  }
}

/** Each part under its name. `longTitle` is a title that is shown cut. */
function textOf(row: Row, table: Table, longTitle: string, secrets: SecretNames): string {
  const parts = row.message
    ? messagesOf(row, table, secrets).map(({ role, content }) => ({ name: role, text: content }))
    : [{ name: table.proseTitle ?? 'title', text: longTitle }, ...(row.subtitle ?? []), ...partsOf(row)]
  const sections = parts
    .map(({ name, text }) => ({ name, text: text.replace(/^\n+/, '').trimEnd() }))
    .filter(({ text }) => text)
    .map(({ name, text }) => `${name}:${text.includes('\n') ? '\n' : ' '}${forDisplay(text)}`)
  // A column of the subtitle may be a field too.
  return [...new Set(sections)].join('\n\n')
}
