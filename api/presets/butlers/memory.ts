import { column, type Condition, type Layout, type TableDescription } from '../../core/description.ts'
import { type ButlerCategory, type LayoutOptions, liveFacts } from './category.ts'
import { hiddenEntities, IS_OF_CONTACT, PEOPLE } from './contacts.ts'
import { allLayouts, plainLayout, type PlainTable } from './plain-table.ts'

/** By butler, the predicates of facts that are rows of another category, or copies of such rows. */
const SHOWN_ELSEWHERE = new Map([
  ['health', ['research', 'medication', 'condition']],
  ['finance', ['transaction_debit', 'transaction_credit', 'bill', 'subscription']],
])

const RULES: PlainTable = {
  table: 'rules',
  title: 'content',
  titleIsProse: true,
  meta: ['tags'],
  time: 'created_at',
  where: { metadata: `metadata ->> 'forgotten' IS DISTINCT FROM 'true'` },
}

const EPISODES: PlainTable = {
  table: 'episodes',
  title: 'content',
  titleIsProse: true,
  time: 'created_at',
  // Butlers forgets an episode by letting it expire.
  where: { expires_at: 'expires_at IS NULL OR expires_at > now()' },
}

export const memory: ButlerCategory = {
  name: 'memory',
  label: 'Memory',
  icon: 'book',
  kind: 'fact',
  // The chronicler has `episodes` of another kind, and so keeps its memory in `chronicler_mem`.
  layout: options =>
    allLayouts(
      [options, { ...options, schema: `${options.schema}_mem` }].flatMap(own => [
        facts(own),
        plainLayout(RULES, own),
        plainLayout(EPISODES, own),
      ]),
    ),
}

function facts(options: LayoutOptions): Layout {
  const table = { schema: options.schema, name: 'facts' }
  const elsewhere = SHOWN_ELSEWHERE.get(options.butler)
  return {
    tables: [table, PEOPLE],
    describe(catalog): TableDescription[] {
      if (!catalog.has(table, 'subject', 'predicate', 'content', 'validity')) return []
      const leftOut: Condition[] = elsewhere ? [{ column: 'predicate', isOneOf: elsewhere }] : []
      if (catalog.has(table, 'entity_id') && catalog.has(PEOPLE, 'canonical_name', 'metadata')) {
        leftOut.push(
          { column: 'entity_id', isIn: { table: PEOPLE, column: 'id', where: [{ any: hiddenEntities(catalog) }] } },
          // Such a fact is found with its contact, unless that is hidden.
          { all: [{ column: 'entity_id', isNull: true }, IS_OF_CONTACT] },
        )
      }
      const predicate = { kind: 'column', column: 'predicate' } as const
      return [
        {
          table,
          id: 'id',
          title: { kind: 'first', parts: [{ kind: 'column', column: 'content', secretBy: 'predicate' }, predicate] },
          titleIsProse: true,
          subtitle: [[predicate]],
          fields: [],
          meta: catalog.existing(table, ['subject', 'predicate', 'tags']).map(column),
          time: 'created_at',
          where: [...liveFacts(catalog, table, options), ...leftOut.map(condition => ({ not: condition }))],
        },
      ]
    },
  }
}
