import { column } from '../postgres/description.ts'
import type { ButlerCategory } from './butler-category.ts'

export const contacts: ButlerCategory = {
  name: 'contacts',
  label: 'Contacts',
  icon: 'user',
  owner: 'relationship',
  layout(schema) {
    const table = { schema, name: 'contacts' }
    const notes = { schema, name: 'notes' }
    return {
      tables: [table, notes],
      describe: catalog => catalog.find(table)
        ? [{
            table,
            id: 'id',
            title: {
              kind: 'first',
              parts: [{ kind: 'joined', parts: [column('first_name'), column('last_name')] }, column('company')],
            },
            fields: [column('company')],
            children: catalog.find(notes)
              ? [{ table: notes, parent: 'contact_id', fields: [column('body')], time: 'created_at' }]
              : [],
            time: 'updated_at',
            link: '/butlers/{butler}/contacts/{id}',
          }]
        : [],
    }
  },
}
