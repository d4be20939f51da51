import { type Butler, findButlers } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import type { Category } from '../contract.ts'
import { ConfigError, messageOf } from '../errors.ts'
import { createProblemLog, type Logger } from '../log.ts'
import { Databases } from '../postgres/databases.ts'
import { BUTLER_CATEGORIES, butlerSources, chatSource } from './butler-sources.ts'
import { configuredCategories, configuredSources } from './configured-sources.ts'
import { messages } from './messages.ts'
import type { Source } from './source.ts'
import type { TableWatch } from './table-watch.ts'

/** All that can be searched, in display order. */
export interface Inventory {
  categories: Category[]
  butlers: string[]
  sources: Source[]
}

/** All that there may be, and the same without the dashboard's chats, which only some installations have. */
interface Inventories {
  all: Inventory
  withoutChats: Inventory
  chats: TableWatch | undefined
}

/** How long a new butler can go unnoticed. */
const MAX_AGE_MS = 10_000

/** Turns the config into sources, and keeps up with the butlers' folders. */
export class Installation {
  readonly #databases: Databases
  readonly #reportButlers: (problems: string[]) => void
  #butlers: Butler[]
  #inventories: Inventories
  #scannedAt = Date.now()

  constructor(
    private readonly config: Config,
    private readonly logger: Logger,
  ) {
    this.#databases = new Databases(config.settings)
    this.#reportButlers = createProblemLog(logger, 'A butler was skipped')
    const { butlers, problems } = findButlers(config)
    this.#butlers = butlers
    this.#inventories = this.#takeInventories()
    if (this.#inventories.all.sources.length === 0) {
      const expected = [
        ...(config.configDir ? [`subfolders with a butler.toml in ${config.configDir}`] : []),
        ...(config.settingsPath ? [`[[sources]] in ${config.settingsPath}`] : []),
      ]
      throw new ConfigError([...problems, `Nothing to search: expected ${expected.join(', or ')}`].join('\n'))
    }
    this.#reportButlers(problems)
    this.#checkNames(problems.length === 0)
  }

  /** Every source, whether or not it turns out to have a table. */
  inventory(): Inventory {
    if (Date.now() - this.#scannedAt >= MAX_AGE_MS) this.#rescan()
    return this.#inventories.all
  }

  /** What a caller is offered: all that is there, and what may be, since "not known yet" is not "absent". */
  async offered(waitMs: number): Promise<Inventory> {
    this.inventory()
    const { all, withoutChats, chats } = this.#inventories
    await chats?.refresh(waitMs)
    return chats?.exists === false ? withoutChats : all
  }

  /** What is known to be there. */
  confirmed(): Inventory {
    const { all, withoutChats, chats } = this.#inventories
    return chats?.exists ? all : withoutChats
  }

  /** Whether each database answers. */
  ping(): Promise<boolean[]> {
    return this.#databases.ping()
  }

  close(): Promise<void> {
    return this.#databases.close()
  }

  #rescan(): void {
    this.#scannedAt = Date.now()
    try {
      const { butlers, problems } = findButlers(this.config)
      this.#reportButlers(problems)
      if (JSON.stringify(butlers) === JSON.stringify(this.#butlers)) return
      this.#butlers = butlers
      this.#inventories = this.#takeInventories()
    } catch (error) {
      // The folder itself is gone, perhaps in the middle of a deployment: go on with the butlers that are known.
      this.#reportButlers([messageOf(error)])
    }
  }

  #takeInventories(): Inventories {
    const { config, logger } = this
    const ofButlers = butlerSources(this.#butlers, config, this.#databases, logger)
    const configured = configuredSources(config, this.#databases, ofButlers)
    const chats = chatSource(this.#butlers, config, this.#databases)
    const inventoryWith = (chatSources: Source[]): Inventory => {
      const known = [
        ...(this.#butlers.length > 0 ? BUTLER_CATEGORIES : []),
        ...chatSources.map(() => messages),
        ...configuredCategories(config),
      ]
      const categories = known
        // Sources may share a category; the first one names it.
        .filter((category, index) => known.findIndex(({ name }) => name === category.name) === index)
        .map(({ name, label, icon }) => {
          const own = config.settings.categories[name]
          return { name, label: own?.label ?? label, icon: own?.icon ?? icon }
        })
      const butlers = [...new Set([...ofButlers, ...configured].map(source => source.butler))]
      return { categories, butlers, sources: [...ofButlers, ...chatSources, ...configured] }
    }
    return { all: inventoryWith(chats ? [chats.source] : []), withoutChats: inventoryWith([]), chats: chats?.table }
  }

  /** A misspelt `[butlers.x]` or `[categories.x]` would otherwise do nothing, silently. */
  #checkNames(allButlersKnown: boolean): void {
    const { settings, settingsPath } = this.config
    const check = (table: 'butlers' | 'categories', known: string[]): void => {
      const unknown = Object.keys(settings[table]).find(name => !known.includes(name))
      if (unknown === undefined) return
      throw new ConfigError(`${settingsPath}: ${table}.${unknown} is not known; expected one of ${known.join(', ')}`)
    }
    check(
      'categories',
      this.#inventories.all.categories.map(category => category.name),
    )
    if (allButlersKnown)
      check(
        'butlers',
        this.#butlers.map(butler => butler.name),
      )
  }
}
