import type { Butler } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import type { Category } from '../contract.ts'
import { createProblemLog, type Logger } from '../log.ts'
import type { Databases } from '../postgres/databases.ts'
import { createStemmer } from '../postgres/stemmer.ts'
import { currentLayoutMarker } from './butler-category.ts'
import { contacts } from './contacts.ts'
import { BUTLER_PAGE, dashboardLink } from './dashboard-links.ts'
import { entities } from './entities.ts'
import { DASHBOARD_MESSAGES, dashboardMessages, messages } from './messages.ts'
import { research } from './research.ts'
import { sessions } from './sessions.ts'
import { SkillFiles } from './skill-files.ts'
import { skills, SkillSource } from './skills.ts'
import type { Link, Source } from './source.ts'
import { state } from './state.ts'
import { TableSource } from './table-source.ts'
import { TableWatch } from './table-watch.ts'

export const BUTLER_CATEGORIES: Category[] = [sessions, contacts, entities, state, skills, research]

/** How much of a search's time its links wait to learn the dashboard's version: at first, and once it has been known. */
const FIRST_LOOK_SHARE = 0.75
const LATER_LOOK_SHARE = 0.25

export function butlerSources(butlers: Butler[], config: Config, databases: Databases, logger: Logger): Source[] {
  const { categories, language, include_confidential: includeConfidential, timeout_ms: timeoutMs } = config.settings
  const relationship = butlers.find(({ name }) => name.toLowerCase() === contacts.owner)
  const home = relationship ?? butlers[0]
  if (!home) return []
  const marker = currentLayoutMarker(relationship?.schema ?? 'relationship')
  // One table tells the dashboard's version, for all butlers wherever they are.
  const current = new TableWatch(databases.get(home.connection).catalogs, marker)
  // The current layout has a schema for each butler.
  const withoutAnswer = home.schema === 'public' ? false : undefined
  const link = (category: string): Link => {
    const configured = categories[category]?.link
    if (configured !== undefined) return { configured }
    return {
      builtIn: table => dashboardLink(category, table, current.exists ?? withoutAnswer),
      refresh: () => current.refresh(timeoutMs * (current.exists === undefined ? FIRST_LOOK_SHARE : LATER_LOOK_SHARE)),
    }
  }

  return butlers.flatMap(({ name, folder, connection, schema }) => [
    ...[sessions, contacts, entities, state, research]
      .filter(({ owner }) => owner === undefined || owner === name.toLowerCase())
      .map(
        ({ name: category, layout }) =>
          new TableSource(
            category,
            name,
            databases.get(connection),
            layout({ schema, includeConfidential }),
            link(category),
          ),
      ),
    new SkillSource(
      name,
      new SkillFiles(folder, config.configDir ?? folder),
      link(skills.name),
      createStemmer(databases.get(connection).database, language),
      createProblemLog(logger, 'A skill was skipped'),
    ),
  ])
}

/** The dashboard's chats, which are in the database that most butlers share, if they are anywhere. */
export function chatSource(
  butlers: Butler[],
  { settings }: Config,
  databases: Databases,
): { source: Source; table: TableWatch } | undefined {
  const opened = butlers.map(({ connection }) => databases.get(connection))
  const sharers = (open: unknown): number => opened.filter(other => other === open).length
  const [open] = opened.toSorted((a, b) => sharers(b) - sharers(a))
  if (!open) return undefined
  const table = new TableWatch(open.catalogs, DASHBOARD_MESSAGES)
  const link = { configured: settings.categories[messages.name]?.link ?? BUTLER_PAGE }
  const layout = { ...dashboardMessages, isUnconfirmed: () => table.exists !== true }
  return { source: new TableSource(messages.name, 'dashboard', open, layout, link), table }
}
