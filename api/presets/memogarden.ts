import type { Category } from '../contract/answers.ts'
import { column, type TableDescription } from '../core/description.ts'
import { entities } from './butlers/entities.ts'
import type { Preset } from './preset.ts'

const facts: Category = { name: 'facts', label: 'Facts', icon: 'file' }

export const memogarden: Preset = schema => {
  const table = (name: string, type: string, meta: string, time: string): TableDescription => ({
    table: { schema, name },
    id: 'uuid',
    title: column(type),
    fields: [column('data')],
    meta: [column(meta)],
    time,
    where: [{ column: 'superseded_by', isNull: true }],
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
