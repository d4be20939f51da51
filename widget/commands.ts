import type { Highlight } from '../api/contract.ts'

/** A page or an action of the host's. */
export interface ButlerSearchCommand {
  id: string
  title: string
  /** Other words that find it. */
  keywords?: string | string[]
  /** The heading that it stands under. */
  group?: string
  /** One of the palette's icons by name, or an emoji. */
  icon?: string
  /** Followed as a result's is, after a `navigate` event. */
  url?: string
  /** Called once the palette has closed. */
  run?: (command: ButlerSearchCommand) => unknown
  /** Choosing the command lists these. */
  children?: ButlerSearchCommand[]
}

export interface CommandMatch {
  command: ButlerSearchCommand
  /** The commands between the listed level and this one. */
  parents: ButlerSearchCommand[]
  highlights: Highlight[]
  rank: number
}

/**
 * The commands, at any depth, that have every word of `text`, best first; for no text, the top level as it is.
 * `loose` also takes titles that have its letters in order.
 */
export function matchCommands(commands: ButlerSearchCommand[], text: string, loose: boolean): CommandMatch[] {
  const words = fold(text).match(/\S+/g) ?? []
  const visit = (level: ButlerSearchCommand[], parents: ButlerSearchCommand[]): CommandMatch[] =>
    level.flatMap(command => {
      const title = fold(command.title)
      const own = fold(`${title} ${command.keywords ?? ''} `)
      const has = (haystack: string): boolean => words.every(word => haystack.includes(word))
      const rank = [
        title.startsWith(words.join(' ')),
        has(title),
        // The parent's title counts too, but not by itself.
        words.some(word => own.includes(word)) && has(own + fold(parents.at(-1)?.title ?? '')),
        loose && hasInOrder(title, words.join('')),
      ].indexOf(true)
      const highlights = words
        .filter(word => title.includes(word))
        .map((word): Highlight => [title.indexOf(word), title.indexOf(word) + word.length])
      return [
        ...(rank < 0 ? [] : [{ command, parents, highlights, rank }]),
        ...(words.length ? visit(command.children ?? [], [...parents, command]) : []),
      ]
    })
  return visit(commands, []).sort((a, b) => a.rank - b.rank)
}

function hasInOrder(text: string, letters: string): boolean {
  let at = 0
  return letters.split('').every(letter => (at = text.indexOf(letter, at) + 1))
}

/** Without case and Latin accents, and as long as before. */
function fold(text: string): string {
  return text.replace(/[À-ɏḀ-ỿ]/g, letter => letter.normalize('NFD').charAt(0)).toLowerCase()
}
