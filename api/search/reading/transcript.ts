import type { Row } from '../../core/row.ts'
import type { Table } from '../../core/source.ts'
import { callLine, readableMessage, toolOf } from '../../text/chat-message.ts'
import { forDisplay } from '../../text/json.ts'
import { parseRecord } from '../../text/record.ts'
import type { SecretNames } from '../../text/secrets.ts'

export interface ReadMessage {
  role: string
  /** Seconds since 1970. */
  time: number | null
  tool?: string
  content: string
}

/** The one or two messages of a row, whole. `calls` names the tools of a row that keeps them apart from its message. */
export function messagesOf(row: Row, table: Table, secrets: SecretNames, calls: string[] = []): ReadMessage[] {
  const { time, message } = row
  const title = forDisplay(row.title)
  const withCalls = (text = ''): string =>
    [...calls.map(name => callLine(name)), forDisplay(text)].filter(Boolean).join('\n')
  if (table.conversations?.row === 'exchange') {
    const reply = { role: 'assistant', time: message?.ended ?? time, content: withCalls(row.fields[0]?.text) }
    return [{ role: 'user', time, content: title }, ...(message?.replied || calls.length > 0 ? [reply] : [])]
  }
  const role = message?.role ?? ''
  if (row.record === undefined) return [{ role, time, content: withCalls(title) }]
  const stored = parseRecord(row.record, secrets)
  return [{ role, time, tool: toolOf(stored), content: readableMessage(stored) }]
}
