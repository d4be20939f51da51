import { SourceError } from '../../errors.ts'
import type { Catalog } from '../catalog.ts'
import type { OpenDatabase } from '../databases.ts'
import type { TableDescription, TableName } from '../description.ts'
import { qualified } from '../sql.ts'
import { WordListSql } from '../word-lists/statements.ts'
import { type Change, createSchema, createIndex, dropIndex, grantToBuild } from './changes.ts'
import { obstacleTo, type WantedIndex, wantedIndexes } from './plan.ts'
import { readIndexState, readParts } from './state.ts'

export interface Work {
  /** One stage after another. Within a stage, each list is for one table, so lists can be worked at the same time. */
  stages: Change[][][]
  /** Why some tables will go on being searched without an index. */
  skipped: string[]
}

export interface DescribedTable {
  description: TableDescription
  catalog: Catalog
}

interface Build {
  index: WantedIndex
  bytes: number
  changes: Change[]
}

/** What is left to do for these tables of one database. */
export async function planWork({ database, text }: OpenDatabase, tables: DescribedTable[]): Promise<Work> {
  const state = await readIndexState(database)
  if (!state.utf8) return { stages: [], skipped: ["the database's encoding is not UTF8"] }
  const skipped = new Set<string>()
  const wanted = new Map<string, WantedIndex>()
  const lists = new Map<string, { table: TableName; list: WordListSql }>()
  const builds = new Map<string, Build>()

  for (const { description, catalog } of tables) {
    const obstacle = obstacleTo(description, catalog)
    if (obstacle) {
      skipped.add(obstacle)
      continue
    }
    const indexes = wantedIndexes(description, catalog, text)
    for (const index of indexes) wanted.set(index.name, index)
    const placed = await Promise.all(
      indexes.map(async index => ({ index, parts: await readParts(database, index.table) })),
    )
    const foreign = placed.flatMap(({ parts }) => parts).find(part => !part.owned)
    if (foreign) {
      skipped.add(
        `${database.address.user} does not own ${foreign.schema}.${foreign.name} or may not create in its schema; ` +
          'run index as its owner',
      )
      continue
    }
    const list = new WordListSql(description, catalog, text)
    lists.set(list.name, { table: description.table, list })
    for (const { index, parts } of placed.filter(({ index }) => !index.exists)) {
      const bytes = parts.reduce((sum, part) => sum + part.bytes, 0)
      builds.set(index.name, { index, bytes, changes: createIndex(index, parts, state) })
    }
  }

  const schema = lists.size > 0 ? createSchema(state) : []
  if (schema.length > 0 && !state.mayCreateFunctions) {
    const { name, user } = database.address
    throw new SourceError(
      'denied',
      `the indexes need functions in a schema of their own. Ask an administrator for: ${grantToBuild(
        name,
        user,
        state,
      )}`,
    )
  }
  // Left from an earlier config or layout. They go last, so that search is never without an index.
  const outdated =
    skipped.size > 0
      ? []
      : state.indexes.filter(
          index =>
            index.root === null &&
            !wanted.has(index.name) &&
            [...wanted.values()].some(({ table }) => table.schema === index.schema && table.name === index.table),
        )
  // A build ends only after those that were running, so the quick ones go first.
  const stage = (...purposes: WantedIndex['purpose'][]): Change[][] =>
    byTable([...builds.values()].filter(({ index }) => purposes.includes(index.purpose)))
  const words = [...lists.values()].map(({ table, list }) => [
    { label: `${table.schema}.${table.name}: words`, sql: list.store([...lists.keys()]) },
  ])
  return {
    stages: [
      [schema],
      stage('time', 'filter', 'parent'),
      [...stage('text', 'stems'), ...words],
      [outdated.map(index => dropIndex(index, 'an outdated index'))],
    ],
    skipped: [...skipped],
  }
}

/** Largest first, so that no job is left working alone for long. */
function byTable(builds: Build[]): Change[][] {
  const tables = new Map<string, Change[]>()
  for (const { index, changes } of builds.toSorted((a, b) => b.bytes - a.bytes)) {
    tables.set(qualified(index.table), [...(tables.get(qualified(index.table)) ?? []), ...changes])
  }
  return [...tables.values()]
}
