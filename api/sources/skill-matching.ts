// The three kinds of matching, for skills.
import type { Call } from '../postgres/call.ts'
import { MOST_REPEATS } from '../postgres/matching/stems-sql.ts'
import { BODY_RANK, EQUAL_RANK, type PlainMatch } from '../postgres/query.ts'
import type { Stemmer } from '../postgres/stemmer.ts'
import { bm25, steadyScore } from '../text/bm25.ts'
import { FoldedText, type Word, wordsOf } from '../text/words.ts'
import type { Skill } from './skill-files.ts'
import { passageAround } from '../text/excerpt.ts'
import { foldCase, titleRank } from '../text/literal.ts'

export interface SkillMatch {
  skill: Skill
  rank: number
  passage: string | undefined
  words?: string[]
}

const folded = new WeakMap<Skill, FoldedText>()
/** Each word of a skill that has a stem, and that stem. */
const stemmed = new WeakMap<Skill, { words: string[]; stems: string[] }>()

export function matchPlain(skill: Skill, match: PlainMatch): SkillMatch | undefined {
  return match.by === 'words' ? matchWords(skill, match.words) : matchLiteral(skill, match.text)
}

function matchLiteral(skill: Skill, text: string): SkillMatch | undefined {
  const needle = foldCase(text)
  const places = [skill.folded.indexOf(needle, skill.bodyStart), skill.folded.indexOf(needle)].filter(at => at >= 0)
  const rank = titleRank(skill.name, text) ?? (places.length > 0 ? BODY_RANK : undefined)
  return rank === undefined ? undefined : { skill, rank, passage: passageOf(skill, places, needle.length) }
}

function matchWords(skill: Skill, words: Word[]): SkillMatch | undefined {
  const name = new FoldedText(skill.name)
  const notInName = words.filter(word => !name.hasAll([word]))
  if (!foldedText(skill).hasAll(notInName)) return undefined
  const rank = notInName.length === 0 ? EQUAL_RANK : BODY_RANK
  return { skill, rank, passage: passageOfWords(skill, notInName.length > 0 ? notInName : words) }
}

export async function matchRanked(
  skills: Skill[],
  { text, steady }: { text: string; steady?: boolean },
  stem: Stemmer,
  call: Call,
): Promise<SkillMatch[]> {
  if (skills.length === 0) return []
  const asked = wordsOf(text)
  const unknown = skills
    .filter(skill => !stemmed.has(skill))
    .map(skill => ({ skill, words: wordsOf(`${skill.name} ${skill.text}`) }))
  const stems = await stem([...asked, ...unknown.flatMap(({ words }) => words)], call)
  const stemsOf = (words: string[]): string[] => words.flatMap(word => stems.get(word) ?? [])
  for (const { skill, words } of unknown)
    stemmed.set(skill, { words: words.filter(word => stems.has(word)), stems: stemsOf(words) })

  const query = stemsOf(asked)
  const documents = skills.map(skill => stemmed.get(skill)?.stems ?? [])
  const scores = steady ? documents.map(document => steadyScore(document, query, MOST_REPEATS)) : bm25(documents, query)
  return skills.flatMap((skill, place) => {
    const own = stemmed.get(skill)
    const words = [...new Set(own?.words.filter((_, at) => query.includes(own.stems[at] ?? '')))]
    if (words.length === 0) return []
    const longest = words.reduce((a, b) => (b.length > a.length ? b : a))
    return {
      skill,
      rank: -(scores[place] ?? 0),
      passage: passageOfWords(skill, [{ text: longest, place: 'whole' }]),
      words,
    }
  })
}

function foldedText(skill: Skill): FoldedText {
  return folded.get(skill) ?? (folded.set(skill, new FoldedText(skill.text)).get(skill) as FoldedText)
}

function passageOfWords(skill: Skill, words: Word[]): string | undefined {
  return passageOf(
    skill,
    foldedText(skill)
      .findAll(words)
      .map(([start]) => start),
    100,
  )
}

/** From the body if it has a match: the front matter mostly repeats the name. */
function passageOf({ text, bodyStart }: Skill, places: number[], length: number): string | undefined {
  const inBody = places.find(at => at >= bodyStart)
  if (inBody !== undefined) return passageAround(text.slice(bodyStart), inBody - bodyStart, length)
  return places[0] === undefined ? undefined : passageAround(text, places[0], length)
}
