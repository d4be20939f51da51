// The statements that take a database from what it holds to what is wanted.
import type { TableName } from '../description.ts'
import { identifier, qualified } from '../sql.ts'
import { CREATE_WORD_LISTS } from '../word-lists/statements.ts'
import { FUNCTIONS, SCHEMA, WORD_LISTS } from './functions.ts'
import { indexName, type WantedIndex } from './plan.ts'
import type { IndexState, OwnIndex, TablePart } from './state.ts'

export interface Change {
  label: string
  sql: string
  /** It needs a lock that writers would queue behind while it waits. */
  locks?: boolean
  /** The index that it builds. */
  builds?: string
}

/** Every role that writes to an indexed table runs the functions, and every role that searches names them. */
export function createSchema(state: IndexState): Change[] {
  const missing = FUNCTIONS.filter(({ name }) => !state.functions.includes(name))
  if (missing.length === 0 && state.hasWordLists) return []
  const statements = [
    ...(state.hasSchema ? [] : [`CREATE SCHEMA ${SCHEMA}`]),
    `GRANT USAGE ON SCHEMA ${SCHEMA} TO PUBLIC`,
    ...missing.flatMap(({ name, parameters, definition }) => [
      `CREATE FUNCTION ${name}(${parameters}) ${definition}`,
      `GRANT EXECUTE ON FUNCTION ${name} TO PUBLIC`,
    ]),
    ...(state.hasWordLists ? [] : CREATE_WORD_LISTS),
  ]
  return [{ label: `the schema ${SCHEMA}`, sql: statements.join(';\n') }]
}

/** A partitioned table refuses CONCURRENTLY, so it gets an empty index and each partition's is built and attached. */
export function createIndex(wanted: WantedIndex, parts: TablePart[], state: IndexState): Change[] {
  const on = (part: TableName): OwnIndex[] =>
    state.indexes.filter(index => index.schema === part.schema && index.table === part.name)
  const attached = (part: TableName): OwnIndex | undefined => on(part).find(index => index.root === wanted.name)
  const indexOf = (part: TableName): TableName => ({
    schema: part.schema,
    name: attached(part)?.name ?? indexName(part, wanted.definition),
  })

  return parts
    .filter(part => !attached(part))
    .flatMap(part => {
      const index = indexOf(part)
      const label = `${part.schema}.${part.name}: ${wanted.purpose}`
      const existing = on(part).find(({ name }) => name === index.name)
      const interrupted = existing && !existing.valid && !part.partitioned
      const changes = interrupted ? [dropIndex(existing, 'an interrupted build')] : []
      if (!existing || interrupted) {
        const target = `${identifier(index.name)} ON ${part.partitioned ? 'ONLY ' : ''}${qualified(part)} ${wanted.definition}`
        changes.push(
          part.partitioned
            ? { label, sql: `CREATE INDEX ${target}`, locks: true }
            : { label, sql: `CREATE INDEX CONCURRENTLY ${target}`, builds: index.name },
        )
        // ANALYZE would otherwise work out the terms of every row that it samples.
        if (wanted.hasTerms)
          changes.push({ label, sql: `ALTER INDEX ${qualified(index)} ALTER COLUMN 1 SET STATISTICS 0` })
      }
      if (part.parent) {
        changes.push({
          label,
          sql: `ALTER INDEX ${qualified(indexOf(part.parent))} ATTACH PARTITION ${qualified(index)}`,
          locks: true,
        })
      }
      return changes
    })
}

export function dropIndex(index: OwnIndex, why: string): Change {
  return {
    label: `${index.schema}.${index.table}: drop ${why}`,
    sql: `DROP INDEX ${index.partitioned ? '' : 'CONCURRENTLY '}IF EXISTS ${qualified(index)}`,
    locks: index.partitioned,
  }
}

export function dropAll(state: IndexState): Change[] {
  const indexes = state.indexes.filter(index => index.root === null).map(index => dropIndex(index, index.name))
  if (!state.hasSchema) return indexes
  // Without CASCADE, so that nothing of anybody else's goes with them.
  const functions = FUNCTIONS.filter(({ name }) => state.functions.includes(name)).map(
    ({ name }) => `DROP FUNCTION ${name}`,
  )
  const statements = [...functions, `DROP TABLE IF EXISTS ${qualified(WORD_LISTS)}`, `DROP SCHEMA ${SCHEMA}`]
  return [...indexes, { label: `drop the schema ${SCHEMA}`, sql: statements.join(';\n') }]
}

export function grantToBuild(database: string, role: string, state: IndexState): string {
  const what = state.hasSchema ? `SCHEMA ${SCHEMA}` : `DATABASE ${identifier(database)}`
  return `GRANT CREATE ON ${what} TO ${identifier(role)};`
}
