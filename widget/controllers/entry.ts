import type { ReactiveControllerHost } from 'lit'
import type { ButlerSearchCommand } from '../commands.ts'
import { type Names, narrow, type Narrowed } from '../narrowing.ts'

/** What the user has entered: the text, a category's chip, and the commands that were gone into. */
export class EntryController {
  text = ''
  chip?: string
  /** The ids of those commands, outermost first. Ids, since a host may give new objects at each render. */
  path: string[] = []
  /** The text came from the keyboard, so more of it may follow. */
  typed = false
  /** The last edit took text away, so what is left may be a stage on the way to nothing. */
  erased = false
  /** Enter was pressed before this text had an answer, whose top result is to be opened. */
  opensTopResult = false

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
    return this.commandText === undefined ? narrow(this.text, known, this.chip) : narrow('', known)
  }

  /** From a command's children to the level above. */
  goUp(): void {
    this.set({ text: '', path: this.path.slice(0, -1) })
  }

  clear(): void {
    this.set({ text: '', path: [], chip: undefined })
  }

  set(change: Partial<Pick<EntryController, 'text' | 'chip' | 'path' | 'typed' | 'erased'>>): void {
    Object.assign(this, { typed: false, erased: false, opensTopResult: false }, change)
    this.#onChange()
    this.#host.requestUpdate()
  }
}
