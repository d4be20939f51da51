import type { ReactiveControllerHost } from 'lit'
import type { ButlerSearchCommand } from '../commands.ts'
import { type Names, narrow, type Narrowed, valuesOf } from '../narrowing.ts'

/** What the user has entered: the text, a category's chip, and the commands that were gone into. */
export class EntryController {
  text = ''
  chip?: string
  /** The ids of those commands, outermost first. Ids, since a host may give new objects at each render. */
  path: string[] = []
  /** The text came from the keyboard, so more of it may follow. */
  typed = false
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
    const found = narrow(this.commandText === undefined ? this.text : '', known)
    if (this.chip && !valuesOf(found.terms, 'categories').length) {
      found.terms.push({ word: '', parameter: 'categories', value: this.chip })
    }
    return found
  }

  set(change: Partial<Pick<EntryController, 'text' | 'chip' | 'path' | 'typed'>>): void {
    Object.assign(this, { typed: false, opensTopResult: false }, change)
    this.#onChange()
    this.#host.requestUpdate()
  }
}
