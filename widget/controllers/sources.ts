import { Task, TaskStatus } from '@lit/task'
import type { ReactiveControllerHost } from 'lit'
import type { Category, SourcesResponse } from '../../api/contract/answers.ts'
import { type Connection, fetchSources } from '../client.ts'
import type { Names } from '../narrowing.ts'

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
  readonly #task: Task<[], SourcesResponse>
  #endpoint?: string

  constructor(host: ReactiveControllerHost & Connection) {
    this.#host = host
    this.#task = new Task(host, { autoRun: false, task: (_, { signal }) => fetchSources(host, signal) })
  }

  /** Asks once for each endpoint, and again after a failure. */
  load(): void {
    const { status } = this.#task
    const asked = status === TaskStatus.PENDING || status === TaskStatus.COMPLETE
    if (asked && this.#endpoint === this.#host.endpoint) return
    this.#endpoint = this.#host.endpoint
    void this.#task.run([])
  }

  /** What a search can be narrowed to: never more than the host's `categories` allows. */
  get names(): Names {
    const { categories = [], butlers = [] } = this.#task.value ?? {}
    const allowed = this.#host.categories?.toLowerCase().match(/[^,\s]([^,]*[^,\s])?/g)
    const names = categories.map(({ name }) => name)
    return { categories: names.filter(name => allowed?.includes(name.toLowerCase()) ?? true), butlers }
  }

  /** `names` in display order. Those that the API did not list come last, as they were. */
  sort(names: string[]): string[] {
    return [...new Set([...this.names.categories.filter(name => names.includes(name)), ...names])]
  }

  describe(name: string): Category {
    const listed = this.#task.value?.categories.find(category => category.name === name)
    return { name, label: listed?.label || humanise(name), icon: listed?.icon || (builtInIcons.get(name) ?? 'table') }
  }
}

function humanise(name: string): string {
  return name.replace(/[_-]+/g, ' ').replace(/^./, first => first.toUpperCase())
}
