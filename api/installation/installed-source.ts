import type { Source } from '../core/source.ts'
import type { SkillFiles } from '../stores/files/skill-files.ts'
import type { Connection } from '../stores/postgres/connect.ts'
import type { Servers } from '../stores/postgres/servers.ts'
import { PostgresTables, type SourceOptions } from '../stores/postgres/source.ts'

/** A source with the store behind it, which `doctor` and `index` look at. */
export interface InstalledSource extends Source {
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
  return { category, butler, postgres, open: () => postgres.open(), link: async () => () => link }
}
