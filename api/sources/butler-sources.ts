import type { Butler } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import type { Category } from '../contract.ts'
import { createProblemLog, type Logger } from '../log.ts'
import type { Databases } from '../postgres/databases.ts'
import { createStemmer } from '../postgres/stemmer.ts'
import { currentLayoutMarker } from './butler-category.ts'
import { contacts } from './contacts.ts'
import { DashboardLinks } from './dashboard-links.ts'
import { entities } from './entities.ts'
import { research } from './research.ts'
import { sessions } from './sessions.ts'
import { SkillFiles } from './skill-files.ts'
import { skills, SkillSource } from './skills.ts'
import type { LinkTemplate, Source } from './source.ts'
import { state } from './state.ts'
import { TableSource } from './table-source.ts'

export const BUTLER_CATEGORIES: Category[] = [sessions, contacts, entities, state, skills, research]

export function butlerSources(butlers: Butler[], config: Config, databases: Databases, logger: Logger): Source[] {
  const { categories, language, include_confidential: includeConfidential, timeout_ms: timeoutMs } = config.settings
  const relationship = butlers.find(({ name }) => name.toLowerCase() === contacts.owner)
  const home = relationship ?? butlers[0]
  if (!home) return []
  const marker = currentLayoutMarker(relationship?.schema ?? 'relationship')
  const links = new DashboardLinks(databases.get(home.connection).catalogs, marker, timeoutMs / 4)
  const link = (category: string): LinkTemplate => async () => categories[category]?.link ?? links.template(category)

  return butlers.flatMap(({ name, folder, connection, schema }) => [
    ...[sessions, contacts, entities, state, research]
      .filter(({ owner }) => owner === undefined || owner === name.toLowerCase())
      .map(({ name: category, layout }) =>
        new TableSource(category, name, databases.get(connection), layout({ schema, includeConfidential }), link(category))),
    new SkillSource(
      name,
      new SkillFiles(folder, config.configDir ?? folder),
      link(skills.name),
      createStemmer(databases.get(connection).database, language),
      createProblemLog(logger, 'A skill was skipped'),
    ),
  ])
}
