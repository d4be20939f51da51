import type { ReactiveControllerHost } from 'lit'
import type { Category, SourcesResponse } from '../../api/contract/answers.ts'
import { fetchSources } from '../client.ts'
import type { Connection } from '../http.ts'
import type { Names } from '../narrowing.ts'
import { Latest } from './latest.ts'

const builtInIcons = new Map([
  ['sessions', 'clock'],
  ['contacts', 'user'],
  ['entities', 'box'],
  ['state', 'database'],
  ['skills', 'code'],
  ['research', 'book'],
])

/** The order, labels and icons of the categories: the API's once it has told them, and a fair guess until then. */
export class SourcesController {
  readonly #host: Connection & { categories?: string }
  readonly #latest: Latest
  #endpoint?: string
  #answer?: SourcesResponse

  constructor(host: ReactiveControllerHost & Connection) {
    this.#host = host
    this.#latest = new Latest(host)
  }

  /** Asks once for each endpoint, and again after a failure. */
  load(): void {
    if ((this.#latest.pending || this.#answer) && this.#endpoint === this.#host.endpoint) return
    this.#endpoint = this.#host.endpoint
    this.#answer = undefined
    void this.#latest.run(
      signal => fetchSources(this.#host, signal),
      answer => (this.#answer = answer),
    )
  }

  /** What one user may search is not for the next one to see. */
  forget(): void {
    this.#latest.cancel()
    this.#answer = undefined
  }

  /** False until the API has answered, so that an application's users never see Butlers' words. */
  get hasButlers(): boolean {
    if (this.#answer) return this.#answer.hasButlers !== false
    // Butlers' own API may have no such route.
    return Boolean(this.#latest.error) && !this.#host.tokenUrl
  }

  /** What a search can be narrowed to: never more than the host's `categories` allows. */
  get names(): Names {
    const { categories = [], butlers = [] } = this.#answer ?? {}
    const allowed = this.#host.categories?.toLowerCase().match(/[^,\s]([^,]*[^,\s])?/g)
    const searched = categories.filter(({ name }) => allowed?.includes(name.toLowerCase()) ?? true)
    return {
      categories: searched.map(({ name }) => name),
      butlers: this.hasButlers ? butlers : [],
      filters: searched.flatMap(({ filters = [] }) => filters),
    }
  }

  /** `names` in display order. Those that the API did not list come last, as they were. */
  sort(names: string[]): string[] {
    return [...new Set([...this.names.categories.filter(name => names.includes(name)), ...names])]
  }

  describe(name: string): Category {
    const listed = this.#answer?.categories.find(category => category.name === name)
    return { name, label: listed?.label || humanise(name), icon: listed?.icon || (builtInIcons.get(name) ?? 'table') }
  }
}

/** A category's or a column's name as words: `customer_id.first_name` is "Customer first name". */
export function humanise(name: string): string {
  return name.replace(/(_id|Id)?\.|[_-]+/g, ' ').replace(/^./, first => first.toUpperCase())
}
