// Other applications' stores, as `[[sources]]` with a `preset` names them.
import type { PresetName } from '../config/source-settings.ts'
import type { Category } from '../contract.ts'
import { column, type TableDescription } from '../postgres/description.ts'
import { entities } from './entities.ts'
import { messages } from './messages.ts'
import type { Layout } from './table-source.ts'

export interface Preset extends Omit<Layout, 'tables' | 'describe'> {
  category: Category
  description: TableDescription
}

const facts: Category = { name: 'facts', label: 'Facts', icon: 'file' }

export const PRESETS: Record<PresetName, (schema: string) => Preset[]> = { saiki, memogarden }

function saiki(schema: string): Preset[] {
  const kv = { schema, name: 'kv' }
  const number = (name: string): string =>
    `CASE WHEN value @@ 'strict $.${name}.abs() < 1e18' THEN round((value -> '${name}')::numeric, 3)::float8 END`
  return [
    {
      category: messages,
      hasMessages: true,
      description: {
        table: { schema, name: 'lists' },
        id: 'id',
        title: { kind: 'message', column: 'item' },
        titleIsProse: true,
        fields: [],
        time: 'created_at',
        where: `starts_with(key, 'messages:')`,
        record: 'item',
        alsoReads: [kv],
        conversation: {
          row: 'message',
          session: 'key',
          prefix: 'messages:',
          role: { kind: 'member', column: 'item', path: ['role'] },
          summary: {
            table: kv,
            where: `key = 'session:' || substr(conversation.session, length('messages:') + 1)`,
            createdAt: `${number('createdAt')} / 1000`,
            lastActivity: `${number('lastActivity')} / 1000`,
            messageCount: number('messageCount'),
          },
        },
      },
    },
  ]
}

function memogarden(schema: string): Preset[] {
  const table = (name: string, type: string, meta: string, time: string): TableDescription => ({
    table: { schema, name },
    id: 'uuid',
    title: column(type),
    fields: [column('data')],
    meta: [column(meta)],
    time,
    where: 'superseded_by IS NULL',
    record: 'data',
  })
  return [
    {
      category: entities,
      kind: 'entity',
      uuidPrefix: 'core_',
      description: table('entity', 'type', 'derived_from', 'updated_at'),
    },
    { category: facts, kind: 'fact', description: table('item', '_type', 'metadata', 'canonical_at') },
  ]
}
