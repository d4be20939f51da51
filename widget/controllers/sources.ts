import { initialState, Task, TaskStatus } from '@lit/task'
import type { ReactiveControllerHost } from 'lit'
import type { Category, SourcesResponse } from '../../api/contract/answers.ts'
import type { Client } from '../client.ts'
import { type Connection, isMissingRoute } from '../http.ts'
import type { Names } from '../narrowing.ts'
import { humanise } from '../view/humanise.ts'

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
  readonly #task: Task<[isWanted: boolean], SourcesResponse>
  /** The endpoint that is being asked, or has answered. */
  #asked?: { endpoint?: string }
  #answer?: SourcesResponse
  #hasFailed = false

  constructor(host: ReactiveControllerHost & Connection, client: Client) {
    this.#host = host
    this.#task = new Task(host, {
      autoRun: false,
      task: ([isWanted], { signal }) => (isWanted ? client.sources(signal) : initialState),
      onComplete: answer => (this.#answer = answer),
      onError: () => {
        this.#asked = undefined
        this.#hasFailed = true
      },
    })
  }

  /** Asks once for each endpoint, and again after a failure. */
  load(): void {
    const { endpoint } = this.#host
    if (this.#asked && this.#asked.endpoint === endpoint) return
    this.#asked = { endpoint }
    this.#answer = undefined
    void this.#task.run([true])
  }

  /** For when the API has shown that it is there. */
  retry(): void {
    if (this.#task.status === TaskStatus.ERROR && !isMissingRoute(this.#task.error)) this.load()
  }

  /** What one user may search is not for the next one to see. */
  forget(): void {
    this.#asked = this.#answer = undefined
    void this.#task.run([false])
  }

  /** False until the API has answered, so that an application's users never see Butlers' words. */
  get hasButlers(): boolean {
    if (this.#answer) return this.#answer.hasButlers !== false
    // Butlers' own API may have no such route.
    return this.#hasFailed && !this.#host.tokenUrl
  }

  /** What a search can be narrowed to: never more than the host's `categories` allows. */
  get names(): Names {
    const { categories = [], butlers = [] } = this.#answer ?? {}
    const allowed = this.#host.categories?.toLowerCase().match(/[^,\s]([^,]*[^,\s])?/g)
    return {
      categories: categories.filter(({ name }) => allowed?.includes(name.toLowerCase()) ?? true),
      butlers: this.hasButlers ? butlers : [],
    }
  }

  /** `names` in display order. Those that the API did not list come last, as they were. */
  sort(names: string[]): string[] {
    const listed = this.names.categories.map(({ name }) => name)
    return [...new Set([...listed.filter(name => names.includes(name)), ...names])]
  }

  describe(name: string): Category {
    const listed = this.#answer?.categories.find(category => category.name === name)
    return { name, label: listed?.label || humanise(name), icon: listed?.icon || (builtInIcons.get(name) ?? 'table') }
  }
}
