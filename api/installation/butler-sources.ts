import { setImmediate } from 'node:timers/promises'
import type { Butler } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import type { Category } from '../contract/answers.ts'
import { createProblemLog, type Logger } from '../core/logger.ts'
import type { Source } from '../core/source.ts'
import { currentLayoutMarker } from '../presets/butlers/category.ts'
import { contacts } from '../presets/butlers/contacts.ts'
import { BUTLER_PAGE, dashboardLink } from '../presets/butlers/dashboard-links.ts'
import { entities } from '../presets/butlers/entities.ts'
import { DASHBOARD_MESSAGES, dashboardMessages, messages } from '../presets/butlers/messages.ts'
import { research } from '../presets/butlers/research.ts'
import { sessions } from '../presets/butlers/sessions.ts'
import { skills } from '../presets/butlers/skills.ts'
import { state } from '../presets/butlers/state.ts'
import { SkillFiles } from '../stores/files/skill-files.ts'
import { SkillsTable } from '../stores/files/skills.ts'
import type { Servers } from '../stores/postgres/servers.ts'
import { TableWatch } from '../stores/postgres/table-watch.ts'
import { type InstalledSource, postgresSource } from './installed-source.ts'

export const BUTLER_CATEGORIES: Category[] = [sessions, contacts, entities, state, skills, research]

/** How much of a search's time its links wait to learn the dashboard's version: at first, and once it has been known. */
const FIRST_LOOK_SHARE = 0.75
const LATER_LOOK_SHARE = 0.25

export function butlerSources(butlers: Butler[], config: Config, servers: Servers, logger: Logger): InstalledSource[] {
  const { categories, language, include_confidential: includeConfidential } = config.settings
  const linkOf = dashboardLinks(butlers, config, servers)

  return butlers.flatMap(butler => {
    const ofTables = [sessions, contacts, entities, state, research]
      .filter(({ owner }) => owner === undefined || owner === butler.name.toLowerCase())
      .map(({ name: category, kind, hasMessages, layout }): InstalledSource => {
        const options = { category, butler: butler.name, language, link: categories[category]?.link }
        const source = postgresSource(servers, butler, {
          ...options,
          layout: layout({ schema: butler.schema, includeConfidential }),
        })
        return { ...source, kind, hasMessages, link: linkOf(category) }
      })
    const files = new SkillFiles(butler.folder, config.configDir ?? butler.folder)
    const table = new SkillsTable(files, language, servers.secrets, createProblemLog(logger, 'A skill was skipped'))
    const ofSkills: InstalledSource = {
      category: skills.name,
      butler: butler.name,
      kind: 'entity',
      skills: files,
      link: linkOf(skills.name),
      async open() {
        // The databases get their statements first, and work while the disk is read.
        await setImmediate()
        return [table]
      },
    }
    return [...ofTables, ofSkills]
  })
}

/** The dashboard's chats, which are in the database that most butlers share, if they are anywhere. */
export function chatSource(
  butlers: Butler[],
  { settings }: Config,
  servers: Servers,
): { source: InstalledSource; table: TableWatch } | undefined {
  const used = butlers.map(({ connection }) => servers.get(connection))
  const sharers = ({ connection }: Butler): number => used.filter(server => server === servers.get(connection)).length
  const [home] = butlers.toSorted((a, b) => sharers(b) - sharers(a))
  if (!home) return undefined
  const table = new TableWatch(servers.get(home.connection).catalogs, DASHBOARD_MESSAGES)
  const source = postgresSource(servers, home, {
    category: messages.name,
    butler: 'dashboard',
    layout: dashboardMessages,
    link: settings.categories[messages.name]?.link ?? BUTLER_PAGE,
    language: settings.language,
  })
  return { source: { ...source, hasMessages: true, shared: true, isUnconfirmed: () => table.exists !== true }, table }
}

/** One table tells the dashboard's version, for all butlers wherever they are. */
function dashboardLinks(
  butlers: Butler[],
  { settings }: Config,
  servers: Servers,
): (category: string) => Source['link'] {
  const relationship = butlers.find(({ name }) => name.toLowerCase() === contacts.owner)
  const home = relationship ?? butlers[0]
  const marker = currentLayoutMarker(relationship?.schema ?? 'relationship')
  const current = home && new TableWatch(servers.get(home.connection).catalogs, marker)
  // The current layout has a schema for each butler.
  const withoutAnswer = home?.schema === 'public' ? false : undefined

  return category => async () => {
    const configured = settings.categories[category]?.link
    if (configured !== undefined) return () => configured
    await current?.refresh(settings.timeout_ms * (current.exists === undefined ? FIRST_LOOK_SHARE : LATER_LOOK_SHARE))
    return table => dashboardLink(category, table.name, current?.exists ?? withoutAnswer)
  }
}
