import type { Source } from '../core/source.ts'
import type { SourceOptions, StoredTables } from '../core/stored-tables.ts'
import type { SkillFiles } from '../stores/files/skill-files.ts'
import type { Connection } from '../stores/postgres/connect.ts'
import type { Servers } from '../stores/postgres/servers.ts'
import { PostgresTables } from '../stores/postgres/source.ts'
import type { SqliteFiles } from '../stores/sqlite/files.ts'
import { SqliteTables } from '../stores/sqlite/source.ts'
import type { SecretNames } from '../text/secrets.ts'

/** A source with the store behind it, which `doctor` and `index` look at. */
export interface InstalledSource extends Source {
  stored?: StoredTables
  /** The same, if they are in PostgreSQL. */
  postgres?: PostgresTables
  skills?: SkillFiles
}

export function postgresSource(
  servers: Servers,
  { connection, indexConnection = connection }: { connection: Connection; indexConnection?: Connection },
  options: SourceOptions,
): InstalledSource {
  const { category, butler, link } = options
  const postgres = new PostgresTables(servers.get(connection), servers.get(indexConnection), options)
  return { category, butler, stored: postgres, postgres, open: () => postgres.open(), link: async () => () => link }
}

export function sqliteSource(
  files: SqliteFiles,
  path: string,
  secrets: SecretNames,
  options: SourceOptions,
): InstalledSource {
  const { category, butler, link } = options
  const stored = new SqliteTables(files.get(path), options, secrets)
  return { category, butler, stored, open: call => stored.open(call), link: async () => () => link }
}
