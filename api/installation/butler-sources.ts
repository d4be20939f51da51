import { setImmediate } from 'node:timers/promises'
import type { Butler } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import type { Category } from '../contract/answers.ts'
import type { Layout } from '../core/description.ts'
import { linkColumns } from '../core/link.ts'
import { createProblemLog, type Logger } from '../core/logger.ts'
import type { Source } from '../core/source.ts'
import { type ButlerCategory, currentLayoutMarker } from '../presets/butlers/category.ts'
import { contacts } from '../presets/butlers/contacts.ts'
import { BUTLER_PAGE, dashboardLink } from '../presets/butlers/dashboard-links.ts'
import { entities } from '../presets/butlers/entities.ts'
import {
  CHAT_PLACEHOLDERS,
  DASHBOARD_MESSAGES,
  dashboardChats,
  dashboardMessages,
  messages,
} from '../presets/butlers/messages.ts'
import { MORE_CATEGORIES } from '../presets/butlers/more-categories.ts'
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

/** Those that `more_categories` adds, and that one of these butlers may have. */
export function moreCategoriesOf(butlers: Butler[], { settings }: Config): ButlerCategory[] {
  return settings.more_categories
    ? MORE_CATEGORIES.filter(category => butlers.some(butler => has(butler, category)))
    : []
}

function has({ name }: Butler, { owner }: ButlerCategory): boolean {
  return owner === undefined || owner === name.toLowerCase()
}

export function butlerSources(butlers: Butler[], config: Config, servers: Servers, logger: Logger): InstalledSource[] {
  const {
    categories,
    language,
    include_confidential: includeConfidential,
    more_categories: moreCategories,
  } = config.settings
  const linkOf = dashboardLinks(butlers, config, servers)

  return butlers.flatMap(butler => {
    const ofTables = [sessions, contacts, entities, state, research, ...moreCategoriesOf([butler], config)]
      .filter(category => has(butler, category))
      .map(({ name: category, kind, hasMessages, layout }): InstalledSource => {
        const options = { category, butler: butler.name, language, link: categories[category]?.link }
        const source = postgresSource(servers, butler, {
          ...options,
          layout: layout({
            butler: butler.name.toLowerCase(),
            schema: butler.schema,
            includeConfidential,
            moreCategories,
          }),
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
export function chatSources(
  butlers: Butler[],
  { settings }: Config,
  servers: Servers,
): { sources: InstalledSource[]; table: TableWatch } | undefined {
  const used = butlers.map(({ connection }) => servers.get(connection))
  const sharers = ({ connection }: Butler): number => used.filter(server => server === servers.get(connection)).length
  const [home] = butlers.toSorted((a, b) => sharers(b) - sharers(a))
  if (!home) return undefined
  const table = new TableWatch(servers.get(home.connection).catalogs, DASHBOARD_MESSAGES)
  const sourceOf = (layout: Layout, link: string): InstalledSource => ({
    ...postgresSource(servers, home, {
      category: messages.name,
      butler: 'dashboard',
      layout,
      link,
      language: settings.language,
    }),
    shared: true,
    isUnconfirmed: () => table.exists !== true,
  })
  const link = settings.categories[messages.name]?.link ?? BUTLER_PAGE
  const ofMessages = { ...sourceOf(dashboardMessages, link), hasMessages: true }
  return { sources: [ofMessages, sourceOf(dashboardChats, leadsToChat(link) ? link : BUTLER_PAGE)], table }
}

/** Whether a link for messages needs no message to lead somewhere. */
function leadsToChat(link: string): boolean {
  const columns = linkColumns(link)
  return columns.length > 0 ? columns.every(name => CHAT_PLACEHOLDERS.includes(name)) : !link.includes('{id}')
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
