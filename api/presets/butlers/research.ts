import { column, type TableDescription } from '../../core/description.ts'
import { type ButlerCategory, liveFacts, timeOf } from './category.ts'

export const research: ButlerCategory = {
  name: 'research',
  label: 'Research',
  icon: 'book',
  owner: 'health',
  kind: 'fact',
  layout(options) {
    const table = { schema: options.schema, name: 'research' }
    const facts = { schema: options.schema, name: 'facts' }
    return {
      tables: [table, facts],
      // The current layout writes facts, and may still have old rows in the table.
      describe(catalog) {
        const found: TableDescription[] = []
        if (catalog.has(table)) {
          found.push({
            table,
            id: 'id',
            title: column('title'),
            fields: [column('content')],
            meta: catalog.has(table, 'tags') ? [{ kind: 'tags', column: 'tags' }] : [],
            time: timeOf(catalog, table),
          })
        }
        if (catalog.has(facts, 'predicate', 'validity', 'metadata')) {
          found.push({
            table: facts,
            id: 'id',
            title: {
              kind: 'first',
              parts: [{ kind: 'member', column: 'metadata', path: ['title'] }, column('subject')],
            },
            fields: [column('content')],
            meta: [{ kind: 'tags', column: 'metadata', path: ['tags'] }],
            time: 'created_at',
            where: [{ column: 'predicate', isOneOf: ['research'] }, ...liveFacts(catalog, facts, options)],
          })
        }
        return found
      },
    }
  },
}
