import { findButlers } from '../config/butlers.ts'
import type { SourceError } from '../errors.ts'
import { localeThatCannotFold } from '../postgres/administration.ts'
import type { Database } from '../postgres/database.ts'
import { type TableName, tablesOf } from '../postgres/description.ts'
import { whyUnindexed } from '../postgres/indexes/plan.ts'
import { SkillSource } from '../sources/skills.ts'
import { checkTables, type TableCheck } from './check.ts'
import type { Engine } from './engine.ts'

export interface SourceDiagnosis {
  butler: string
  category: string
  /** The tables that it reads and that exist; undefined if the catalog could not be read. */
  tables: TableName[] | undefined
  /** Tables that would add to what it finds, if the role could read them. */
  unreadable: TableName[]
  configured: boolean
  /** How long its check took, if that is longer than a search may. */
  slowMs?: number
  /** Why it is searched without indexes, for each table that is. */
  unindexed: string[]
  failure?: SourceError
}

export interface DatabaseDiagnosis {
  address: Database['address']
  sources: SourceDiagnosis[]
  localeThatCannotFold?: string
}

export interface Diagnosis {
  databases: DatabaseDiagnosis[]
  skills: { butler: string; count: number; problems: string[] }[]
  brokenButlers: string[]
}

export async function diagnose(engine: Engine, searchTimeoutMs?: number): Promise<Diagnosis> {
  const checks = await checkTables(engine, searchTimeoutMs)
  const databases = [...new Set(checks.map(({ source }) => source.open.database))]
  const skillSources = engine.installation.inventory().sources.filter(source => source instanceof SkillSource)
  return {
    databases: await Promise.all(
      databases.map(async database => {
        const own = checks.filter(({ source }) => source.open.database === database)
        const [sources, locale] = await Promise.all([
          Promise.all(own.map(diagnoseSource)),
          localeThatCannotFold(database),
        ])
        return { address: database.address, sources, localeThatCannotFold: locale }
      }),
    ),
    skills: skillSources.map(({ butler, files }) => {
      const { skills, problems } = files.list()
      return { butler, count: skills.length, problems }
    }),
    brokenButlers: findButlers(engine.config).problems,
  }
}

async function diagnoseSource({ source, failure, slowMs }: TableCheck): Promise<SourceDiagnosis> {
  const described = await source.describe().catch(() => undefined)
  const tables = described?.descriptions.flatMap(tablesOf).filter(table => described.catalog.has(table))
  const unindexed =
    failure || !described
      ? []
      : described.descriptions.flatMap(
          description => whyUnindexed(description, described.catalog, source.open.text) ?? [],
        )
  const { butler, category, layout } = source
  const unreadable = described?.descriptions.flatMap(description => description.unreadable ?? []) ?? []
  return { butler, category, tables, unreadable, slowMs, unindexed, configured: layout.origin !== undefined, failure }
}
