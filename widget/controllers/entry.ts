import type { ReactiveControllerHost } from 'lit'
import type { ButlerSearchCommand } from '../commands.ts'
import { type Names, narrow, type Narrowed } from '../narrowing.ts'

/** What the user has entered: the text, a category's chip, and the commands that were gone into. */
export class EntryController {
  text = ''
  chip?: string
  /** The ids of those commands, outermost first. Ids, since a host may give new objects at each render. */
  path: string[] = []
  /** How long to wait before searching for it. */
  delay = 0

  readonly #host: ReactiveControllerHost & { commands?: ButlerSearchCommand[] }
  readonly #onChange: () => void

  constructor(host: ReactiveControllerHost, onChange: () => void) {
    this.#host = host
    this.#onChange = onChange
  }

  /** The command whose children are listed. */
  get parent(): ButlerSearchCommand | undefined {
    let parent: ButlerSearchCommand | undefined
    for (const id of this.path) parent = (parent?.children ?? this.#host.commands)?.find(command => command.id === id)
    return parent
  }

  /** The text to filter commands by, when they are listed alone. With no commands, `>` is plain text. */
  get commandText(): string | undefined {
    if (this.parent) return this.text
    return this.#host.commands?.length ? /^\s*>(.*)/.exec(this.text)?.[1] : undefined
  }

  narrowed(known: Names): Narrowed {
    const found = narrow(this.commandText === undefined ? this.text : '', known)
    return found.categories.length || !this.chip ? found : { ...found, categories: [this.chip] }
  }

  set(change: Partial<Pick<EntryController, 'text' | 'chip' | 'path' | 'delay'>>): void {
    Object.assign(this, { delay: 0 }, change)
    this.#onChange()
    this.#host.requestUpdate()
  }
}
