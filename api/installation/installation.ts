import { type Butler, findButlers } from '../config/butlers.ts'
import type { Config } from '../config/load.ts'
import { ConfigError, messageOf } from '../core/errors.ts'
import { createProblemLog, type Logger } from '../core/logger.ts'
import type { Inventories, Inventory } from '../core/source.ts'
import { EmbeddingsClient } from '../index/embeddings/client.ts'
import { Indexes } from '../index/indexes.ts'
import type { IndexPolicy } from '../index/registry.ts'
import { messages } from '../presets/butlers/messages.ts'
import { Servers } from '../stores/postgres/servers.ts'
import type { TableWatch } from '../stores/postgres/table-watch.ts'
import { SqliteFiles } from '../stores/sqlite/files.ts'
import { SecretNames } from '../text/secrets.ts'
import { BUTLER_CATEGORIES, butlerSources, chatSources, moreCategoriesOf } from './butler-sources.ts'
import { configuredCategories, configuredSources } from './configured-sources.ts'
import type { InstalledSource } from './installed-source.ts'
import { lacksSomething } from './readiness.ts'
import { withMeaning } from './semantic-sources.ts'

interface Stock {
  installed: InstalledSource[]
  /** All that there may be, and the same without the dashboard's chats, which only some installations have. */
  all: Inventory
  withoutChats: Inventory
  chats: TableWatch | undefined
}

/** How long a new butler can go unnoticed. */
const MAX_AGE_MS = 10_000

/** Turns the config into sources, and keeps up with the butlers' folders. */
export class Installation implements Inventories {
  readonly secrets: SecretNames
  readonly indexes: Indexes
  /** Unless no source has opted in. */
  readonly embeddings: EmbeddingsClient | undefined
  readonly #servers: Servers
  readonly #files: SqliteFiles
  readonly #reportButlers: (problems: string[]) => void
  #butlers: Butler[]
  #stock: Stock
  #scannedAt = Date.now()

  constructor(
    readonly config: Config,
    private readonly logger: Logger,
    policy: IndexPolicy,
  ) {
    const { settings, indexDir } = config
    this.secrets = new SecretNames(settings.secret_names)
    this.#servers = new Servers(
      { timeoutMs: settings.timeout_ms, maxConnections: settings.max_connections },
      this.secrets,
    )
    this.#files = new SqliteFiles(settings.timeout_ms)
    const embeddings = settings.embeddings && new EmbeddingsClient(settings.embeddings)
    const { max_lag_ms: maxLagMs, timeout_ms: timeoutMs, max_index_mb: megabytes } = settings
    this.indexes = new Indexes({
      dir: indexDir,
      maxLagMs,
      timeoutMs,
      mostBytes: megabytes * 1e6,
      embeddings,
      logger,
      ...policy,
    })
    this.#reportButlers = createProblemLog(logger, 'A butler was skipped')
    const { butlers, problems } = findButlers(config)
    this.#butlers = butlers
    this.#stock = this.#takeStock()
    if (this.#stock.all.sources.length === 0) {
      const expected = [
        ...(config.configDir ? [`subfolders with a butler.toml in ${config.configDir}`] : []),
        ...(config.settingsPath ? [`[[sources]] in ${config.settingsPath}`] : []),
      ]
      throw new ConfigError([...problems, `Nothing to search: expected ${expected.join(', or ')}`].join('\n'))
    }
    this.embeddings = this.#stock.installed.some(source => source.semantic) ? embeddings : undefined
    this.#reportButlers(problems)
    this.#checkNames(problems.length === 0)
  }

  /** Every source, whether or not it turns out to have a table. */
  sources(): InstalledSource[] {
    if (Date.now() - this.#scannedAt >= MAX_AGE_MS) this.#rescan()
    return this.#stock.installed
  }

  /** What a caller is offered: all that is there, and what may be, since "not known yet" is not "absent". */
  async offered(waitMs: number): Promise<Inventory> {
    this.sources()
    const { all, withoutChats, chats } = this.#stock
    await chats?.refresh(waitMs)
    return chats?.exists === false ? withoutChats : all
  }

  /** What is known to be there. */
  confirmed(): Inventory {
    const { all, withoutChats, chats } = this.#stock
    return chats?.exists ? all : withoutChats
  }

  /** Whether each database answers, and a further false if a source lacks a table or a column. */
  async readiness(): Promise<boolean[]> {
    const answers = (await Promise.all([this.#servers.ping(), this.#files.ping()])).flat()
    const lacks = answers.includes(false) ? [] : await Promise.all(this.sources().map(lacksSomething))
    return lacks.includes(true) ? [...answers, false] : answers
  }

  async close(): Promise<void> {
    this.embeddings?.close()
    // A sync that waits for a SQLite statement ends only when that is stopped.
    await Promise.all([this.indexes.close(), this.#files.close()])
    await this.#servers.close()
  }

  #rescan(): void {
    this.#scannedAt = Date.now()
    try {
      const { butlers, problems } = findButlers(this.config)
      this.#reportButlers(problems)
      if (JSON.stringify(butlers) === JSON.stringify(this.#butlers)) return
      this.#butlers = butlers
      this.#stock = this.#takeStock()
    } catch (error) {
      // The folder itself is gone, perhaps in the middle of a deployment: go on with the butlers that are known.
      this.#reportButlers([messageOf(error)])
    }
  }

  #takeStock(): Stock {
    const { config, logger } = this
    const ofButlers = butlerSources(this.#butlers, config, this.#servers, logger).map(source =>
      withMeaning(source, config),
    )
    const configured = configuredSources(
      config,
      { servers: this.#servers, files: this.#files, secrets: this.secrets },
      ofButlers,
    )
    const chats = chatSources(this.#butlers, config, this.#servers)
    const ofChats = chats?.sources.map(source => withMeaning(source, config)) ?? []
    const inventoryWith = (withChats: InstalledSource[]): Inventory => {
      const known = [
        ...(this.#butlers.length > 0 ? BUTLER_CATEGORIES : []),
        ...withChats.map(() => messages),
        ...moreCategoriesOf(this.#butlers, config),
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
      return {
        categories,
        butlers,
        hasButlers:
          config.configDir !== undefined || config.settings.sources.some(({ butler }) => butler !== undefined),
        sources: [...ofButlers, ...withChats, ...configured],
      }
    }
    return {
      installed: [...ofButlers, ...ofChats, ...configured],
      all: inventoryWith(ofChats),
      withoutChats: inventoryWith([]),
      chats: chats?.table,
    }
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
      this.#stock.all.categories.map(category => category.name),
    )
    if (allButlersKnown)
      check(
        'butlers',
        this.#butlers.map(butler => butler.name),
      )
  }
}
