import type { CatalogCache } from '../postgres/catalog.ts'
import type { TableName } from '../postgres/description.ts'

const EARLIER: Record<string, string> = {
  sessions: '/butlers/{butler}/sessions/{id}',
  contacts: '/butlers/{butler}/contacts/{id}',
  entities: '/butlers/{butler}/entities/{id}',
  state: '/butlers/{butler}?tab=state',
  skills: '/butlers/{butler}?tab=skills',
  research: '/butlers/{butler}/research/{id}',
}

const CURRENT: Record<string, string> = {
  sessions: '/sessions/{id}',
  contacts: '/entities/{id}',
  entities: '/butlers/{butler}?tab=entities',
  state: '/butlers/{butler}?tab=system&section=state',
  skills: '/butlers/{butler}?tab=system&section=skills',
  research: '/health/research',
}

/** The routes of the Butlers dashboard. One table tells which version it is, for all butlers wherever they are. */
export class DashboardLinks {
  #links = EARLIER
  #looking: Promise<void> | undefined

  constructor(
    private readonly catalogs: CatalogCache,
    private readonly marker: TableName,
    private readonly patienceMs: number,
  ) {}

  async template(category: string): Promise<string | undefined> {
    await (this.#looking ??= this.#look().finally(() => this.#looking = undefined))
    return this.#links[category]
  }

  /** If that database is down or slow, the last answer stands: other sources must not fail for want of a link. */
  #look(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.patienceMs)
      void this.catalogs.get([this.marker])
        .then(catalog => this.#links = catalog.has(this.marker) ? CURRENT : EARLIER, () => {})
        .then(() => resolve(clearTimeout(timer)))
    })
  }
}
