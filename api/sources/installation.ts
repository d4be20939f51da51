import { type Butler, findButlers } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import type { Category } from '../contract.ts'
import { ConfigError, messageOf } from '../errors.ts'
import { createProblemLog, type Logger } from '../log.ts'
import { Databases } from '../postgres/databases.ts'
import { contacts } from './contacts.ts'
import { entities } from './entities.ts'
import { research } from './research.ts'
import { sessions } from './sessions.ts'
import { SkillFiles } from './skill-files.ts'
import { skills, SkillSource } from './skills.ts'
import type { Source } from './source.ts'
import { state } from './state.ts'
import { TableSource } from './table-source.ts'

/** All that can be searched, in display order. */
export interface Inventory {
  categories: Category[]
  butlers: string[]
  sources: Source[]
}

const BUTLER_CATEGORIES = [sessions, contacts, entities, state, skills, research]
const TABLE_CATEGORIES = [sessions, contacts, entities, state, research]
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
    this.#databases = new Databases(config.settings.timeout_ms)
    this.#reportButlers = createProblemLog(logger, 'A butler was skipped')
    const { butlers, problems } = findButlers(config)
    this.#butlers = butlers
    this.#inventory = this.#takeInventory()
    if (this.#inventory.sources.length === 0) {
      const expected = 'Nothing to search: expected a folder whose subfolders hold a butler.toml.'
      throw new ConfigError([...problems, expected].join('\n'))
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
    const { categories } = this.config.settings
    return {
      categories: BUTLER_CATEGORIES.map(({ name, label, icon }) => (
        { name, label: categories[name]?.label ?? label, icon: categories[name]?.icon ?? icon }
      )),
      butlers: this.#butlers.map(butler => butler.name),
      sources: this.#butlers.flatMap(butler => this.#sourcesOf(butler)),
    }
  }

  #sourcesOf({ name, folder, connection, schema }: Butler): Source[] {
    const { categories } = this.config.settings
    const open = this.#databases.get(connection)
    const tables = TABLE_CATEGORIES
      .filter(({ owner = name }) => owner === name)
      .map(category => new TableSource(category.name, name, open, category.layout(schema), categories[category.name]?.link))
    const files = new SkillFiles(folder, this.config.configDir ?? folder)
    const link = categories[skills.name]?.link ?? '/butlers/{butler}?tab=skills'
    return [...tables, new SkillSource(name, files, link, createProblemLog(this.logger, 'A skill was skipped'))]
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
