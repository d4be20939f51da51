// A word's singular and plural.
import { fold } from './fold.ts'
import { foldCase } from './literal.ts'
import type { Stemmer } from './stems.ts'
import type { Form } from './words.ts'

/** What an English ending may be changed to. The stemmer then says whether it is the same word. */
const ENGLISH_ENDINGS: [RegExp, string][] = [
  [/ies$/, 'y'],
  [/(?<=[sxzho])es$/, ''],
  [/(?<!s)s$/, ''],
  [/(?<![aeiou])y$/, 'ies'],
]
/** Those that no stemmer joins, as singular and plural. */
const IRREGULAR_ENGLISH =
  `child children, man men, woman women, person people, foot feet, tooth teeth, mouse mice, goose geese,
  knife knives, wife wives, life lives, leaf leaves, shelf shelves, half halves, wolf wolves, loaf loaves, scarf scarves,
  thief thieves, calf calves, index indices, matrix matrices, analysis analyses, diagnosis diagnoses, criterion criteria,
  bus buses, quiz quizzes, potato potatoes, tomato tomatoes, hero heroes`
    .split(/,\s+/)
    .map(pair => pair.split(' '))
const SHORTEST_STEM = 3

export function inflectionsOf(typed: string, stemmer: Stemmer): Omit<Form, 'language'>[] {
  const word = foldCase(typed)
  if (!/^[\p{L}\p{M}]{3,}$/u.test(word)) return []
  if (stemmer.language !== 'english') return stemsOf(typed, stemmer)

  const folded = fold(word)
  const [stem] = stemmer.stemsOf(folded)
  const regular = ENGLISH_ENDINGS.map(([ending, other]) => folded.replace(ending, other)).filter(
    other => other.length >= SHORTEST_STEM && stem !== undefined && stemmer.stemsOf(other)[0] === stem,
  )
  const irregular = IRREGULAR_ENGLISH.find(pair => pair.includes(folded)) ?? []
  return [...new Set([...regular, ...irregular])]
    .filter(other => other !== folded)
    .map(text => ({ text, place: 'whole', kind: 'inflection' }))
}

/** Most languages have too many endings to list, so any short one will do. */
export function stemsOf(typed: string, stemmer: Stemmer): Omit<Form, 'language'>[] {
  const stems = stemmer.language ? stemmer.stemsOf(foldCase(typed)).map(fold) : []
  return [...new Set(stems)]
    .filter(stem => stem.length >= SHORTEST_STEM && !/\d/.test(stem))
    .map(text => ({ text, place: 'stem', kind: 'inflection' }))
}
