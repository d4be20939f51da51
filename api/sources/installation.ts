import { type Butler, findButlers } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import type { Category } from '../contract.ts'
import { ConfigError, messageOf } from '../errors.ts'
import { createProblemLog, type Logger } from '../log.ts'
import { Databases } from '../postgres/databases.ts'
import { BUTLER_CATEGORIES, butlerSources } from './butler-sources.ts'
import { categoryOf, configuredSources } from './configured-sources.ts'
import type { Source } from './source.ts'

/** All that can be searched, in display order. */
export interface Inventory {
  categories: Category[]
  butlers: string[]
  sources: Source[]
}

/** How long a new butler can go unnoticed. */
const MAX_AGE_MS = 10_000

/** Turns the config into sources, and keeps up with the butlers' folders. */
export class Installation {
  readonly #databases: Databases
  readonly #reportButlers: (problems: string[]) => void
  #butlers: Butler[]
  #inventory: Inventory
  #scannedAt = Date.now()

  constructor(private readonly config: Config, private readonly logger: Logger) {
    this.#databases = new Databases(config.settings)
    this.#reportButlers = createProblemLog(logger, 'A butler was skipped')
    const { butlers, problems } = findButlers(config)
    this.#butlers = butlers
    this.#inventory = this.#takeInventory()
    if (this.#inventory.sources.length === 0) {
      const expected = [
        ...config.configDir ? [`subfolders with a butler.toml in ${config.configDir}`] : [],
        ...config.settingsPath ? [`[[sources]] in ${config.settingsPath}`] : [],
      ]
      throw new ConfigError([...problems, `Nothing to search: expected ${expected.join(', or ')}`].join('\n'))
    }
    this.#reportButlers(problems)
    this.#checkNames(problems.length === 0)
  }

  inventory(): Inventory {
    if (Date.now() - this.#scannedAt >= MAX_AGE_MS) this.#rescan()
    return this.#inventory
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
      this.#inventory = this.#takeInventory()
    } catch (error) {
      // The folder itself is gone, perhaps in the middle of a deployment: go on with the butlers that are known.
      this.#reportButlers([messageOf(error)])
    }
  }

  #takeInventory(): Inventory {
    const { settings } = this.config
    const sources = [
      ...butlerSources(this.#butlers, this.config, this.#databases, this.logger),
      ...configuredSources(this.config, this.#databases),
    ]
    const categories = [...this.#butlers.length > 0 ? BUTLER_CATEGORIES : [], ...settings.sources.map(categoryOf)]
      // Sources may share a category; the first one names it.
      .filter((category, index, all) => all.findIndex(({ name }) => name === category.name) === index)
      .map(({ name, label, icon }) => (
        { name, label: settings.categories[name]?.label ?? label, icon: settings.categories[name]?.icon ?? icon }
      ))
    return { categories, butlers: [...new Set(sources.map(source => source.butler))], sources }
  }

  /** A misspelt `[butlers.x]` or `[categories.x]` would otherwise do nothing, silently. */
  #checkNames(allButlersKnown: boolean): void {
    const { settings, settingsPath } = this.config
    const check = (table: 'butlers' | 'categories', known: string[]): void => {
      const unknown = Object.keys(settings[table]).find(name => !known.includes(name))
      if (unknown === undefined) return
      throw new ConfigError(`${settingsPath}: ${table}.${unknown} is not known; expected one of ${known.join(', ')}`)
    }
    check('categories', this.#inventory.categories.map(category => category.name))
    if (allButlersKnown) check('butlers', this.#butlers.map(butler => butler.name))
  }
}
