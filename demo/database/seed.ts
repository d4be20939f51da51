import type pg from 'pg'
import { chats, contacts, entities, research, sessions, state } from './sample-data.ts'
import { BUTLERS, butlerTables, CHAT_TABLES } from './schema.ts'

const MINUTE_MS = 60_000
const HOUR_MS = 60 * MINUTE_MS

export async function seed(client: pg.Client): Promise<void> {
  await client.query(BUTLERS.map(butler => butlerTables(butler)).join('') + CHAT_TABLES)
  const insert = async (table: string, row: Record<string, unknown>): Promise<string | undefined> => {
    const columns = Object.keys(row)
    const values = columns.map((_, index) => `$${index + 1}`)
    const text = `INSERT INTO ${table} (${columns.join()}) VALUES (${values.join()}) RETURNING *`
    return (await client.query<{ id?: string }>(text, Object.values(row))).rows[0]?.id
  }
  const json = JSON.stringify

  for (const [index, [butler, prompt, result]] of sessions.entries()) {
    await insert(`${butler}.sessions`, { prompt, result, started_at: ago(index) })
  }
  for (const [index, [butler, key, value]] of state.entries()) {
    await insert(`${butler}.state`, { key, value: json(value), updated_at: ago(index) })
  }
  for (const [index, [first_name, last_name, company, notes]] of contacts.entries()) {
    const id = await insert('relationship.contacts', { first_name, last_name, company, updated_at: ago(index + 2) })
    for (const [age, body] of notes.entries()) {
      await insert('relationship.notes', { contact_id: id, body, created_at: ago(index + 2 + age * 5) })
    }
  }
  for (const [index, [title, data, tags]] of entities.entries()) {
    await insert('general.entities', { title, data: json(data), tags: json(tags), updated_at: ago(index + 3) })
  }
  for (const [index, [title, content, tags]] of research.entries()) {
    await insert('health.research', { title, content, tags: json(tags), updated_at: ago(index * 2 + 4) })
  }
  for (const [index, [butler_name, title, messages]] of chats.entries()) {
    const began = ago(index * 3 + 1)
    const conversation_id = await insert('public.dashboard_conversations', { butler_name, title, created_at: began })
    for (const [turn, content] of messages.entries()) {
      const created_at = new Date(began.getTime() + turn * MINUTE_MS)
      await insert('public.dashboard_messages', {
        conversation_id,
        role: turn % 2 ? 'assistant' : 'user',
        content,
        created_at,
      })
    }
  }
}

/** From an hour ago to some weeks ago, so that the sample always looks recent. */
function ago(steps: number): Date {
  return new Date(Date.now() - (1 + steps * steps * 2.3) * HOUR_MS)
}
