import type { Highlight } from '../api/contract/answers.ts'
import { fold } from '../api/text/fold.ts'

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
  /** Its whole title was typed and, if it is nested, a word of its parent's. Only then does Enter mean the command. */
  isNamed: boolean
  /** Each typed word starts a word of its title. */
  isBegun: boolean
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
      const titleWords = wordsOf(title)
      const parentWords = wordsOf(fold(parents.at(-1)?.title ?? ''))
      const typed = wordsOf(words.join(' '))
      const others = typed.filter(word => !titleWords.includes(word))
      const isNamed =
        typed.length > 0 &&
        titleWords.every(word => typed.includes(word)) &&
        (parents.length ? others.length > 0 && others.every(word => parentWords.includes(word)) : !others.length)
      const isBegun = typed.length > 0 && typed.every(word => titleWords.some(own => own.startsWith(word)))
      const highlights = findWords(command.title, words)
      return [
        ...(rank < 0 ? [] : [{ command, parents, highlights, rank, isNamed, isBegun }]),
        ...(words.length ? visit(command.children ?? [], [...parents, command]) : []),
      ]
    })
  return visit(commands, []).sort((a, b) => Number(b.isNamed) - Number(a.isNamed) || a.rank - b.rank)
}

function hasInOrder(text: string, letters: string): boolean {
  let at = 0
  return letters.split('').every(letter => (at = text.indexOf(letter, at) + 1))
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
}

/** Where folded words first stand in a title. Folding changes lengths, as `ß` becomes `ss`. */
function findWords(title: string, words: string[]): Highlight[] {
  let folded = ''
  /** For each unit of `folded`, the letter of the title that it comes from. */
  const origins: Highlight[] = []
  for (const { 0: letter, index } of title.matchAll(/.\p{M}*/gsu)) {
    folded += fold(letter)
    while (origins.length < folded.length) origins.push([index, index + letter.length])
  }
  return words.flatMap((word): Highlight[] => {
    const at = folded.indexOf(word)
    return at < 0 ? [] : [[origins[at]![0], origins[at + word.length - 1]![1]]]
  })
}
