import { findButlers } from '../config/butlers.ts'
import { type TableName, tablesOf } from '../core/description.ts'
import type { SourceError } from '../core/errors.ts'
import { type IndexStatus, statusOf } from '../index/status.ts'
import type { Address } from '../stores/postgres/connect.ts'
import { checkSources, type SourceCheck } from './check.ts'
import type { Installation } from './installation.ts'

export interface SourceDiagnosis {
  butler: string
  category: string
  /** The tables that it reads and that exist; undefined if the catalog could not be read. */
  tables: TableName[] | undefined
  /** Tables that would add to what it finds, if the role could read them. */
  unreadable: TableName[]
  configured: boolean
  tookMs: number
  /** One for each table that it searches. */
  indexes: IndexStatus[]
  failure?: SourceError
}

export interface DatabaseDiagnosis {
  name: string
  /** Of a PostgreSQL database. */
  address?: Address
  sources: SourceDiagnosis[]
}

export interface Diagnosis {
  databases: DatabaseDiagnosis[]
  skills: { butler: string; count: number; problems: string[] }[]
  brokenButlers: string[]
}

export async function diagnose(installation: Installation): Promise<Diagnosis> {
  const checks = await checkSources(installation)
  const databases: DatabaseDiagnosis[] = []
  for (const store of new Set(checks.map(({ stored }) => stored.store))) {
    const own = checks.filter(({ stored }) => stored.store === store)
    const database = own[0]?.source.postgres?.server.database
    const sources: SourceDiagnosis[] = []
    // One at a time, so that each is timed by itself.
    for (const check of own) sources.push(await diagnoseSource(check, installation))
    databases.push({ name: own[0]?.stored.storeName ?? '', address: database?.address, sources })
  }
  return {
    databases,
    skills: installation.sources().flatMap(({ butler, skills: files }) => {
      if (!files) return []
      const { skills, problems } = files.list()
      return { butler, count: skills.length, problems }
    }),
    brokenButlers: findButlers(installation.config).problems,
  }
}

async function diagnoseSource(
  { source, stored, failure, tookMs }: SourceCheck,
  installation: Installation,
): Promise<SourceDiagnosis> {
  const described = failure?.reason === 'unreachable' ? undefined : await stored.describe().catch(() => undefined)
  const searched = failure ? [] : await stored.open()
  return {
    butler: source.butler,
    category: source.category,
    tables: described?.descriptions.flatMap(tablesOf).filter(table => described.catalog.has(table)),
    unreadable: described?.descriptions.flatMap(({ unreadable = [] }) => unreadable) ?? [],
    configured: source.origin !== undefined,
    tookMs,
    indexes: await Promise.all(searched.map(table => statusOf(installation.indexes, source, table))),
    failure,
  }
}
