import { setImmediate } from 'node:timers/promises'
import type { Category } from '../contract.ts'
import { PREVIEW_LEAD, PREVIEW_LENGTH, type PreviewRow } from '../postgres/row-preview.ts'
import type { Stemmer } from '../postgres/stemmer.ts'
import { Lexicon } from '../text/lexicon.ts'
import { wordsOf } from '../text/words.ts'
import { fillLink } from './link.ts'
import type { Skill, SkillFiles } from './skill-files.ts'
import { matchLiteral, matchRanked, matchWords, type SkillMatch } from './skill-matching.ts'
import { type Hit, type LinkTemplate, type Match, type Query, type Source, TITLE_LENGTH } from './source.ts'
import { foldCase } from './text-match.ts'

export const skills: Category = { name: 'skills', label: 'Skills', icon: 'code' }

export class SkillSource implements Source {
  readonly category = skills.name
  readonly #lexicons = new WeakMap<Skill, Lexicon>()

  constructor(
    readonly butler: string,
    readonly files: SkillFiles,
    private readonly link: LinkTemplate,
    private readonly stem: Stemmer,
    private readonly report: (problems: string[]) => void,
  ) {}

  async find({ match, after, before }: Query, signal: AbortSignal): Promise<Hit[]> {
    if (after || before) return []
    const link = await this.link()
    // The databases get their statements first, and work while the disk is read.
    await setImmediate().then(() => setImmediate())
    return (await this.#match(match, signal)).map(({ skill: { name }, rank, passage, words }) => ({
      id: name,
      sortId: name,
      rank,
      time: null,
      title: name,
      titleLength: TITLE_LENGTH,
      passage: passage ?? name,
      words,
      url: fillLink(link, { id: name, butler: this.butler }),
    }))
  }

  async preview(id: string, needles: string[]): Promise<PreviewRow | undefined> {
    const skill = this.#list().find(({ name }) => name === id)
    if (!skill) return undefined
    const { text, folded, bodyStart } = skill
    const at = needles.map(needle => folded.indexOf(foldCase(needle), bodyStart)).find(at => at >= 0) ?? 0
    const start = at - bodyStart > PREVIEW_LENGTH - PREVIEW_LEAD ? at - PREVIEW_LEAD : bodyStart
    const end = start + PREVIEW_LENGTH
    return {
      title: id,
      time: null,
      parts: [
        { name: 'text', role: 'body', text: text.slice(start, end), before: start > bodyStart, after: end < text.length },
        { name: 'front matter', role: 'meta', text: text.slice(0, bodyStart).replace(/^\s*---|---\s*$/g, '') },
      ],
    }
  }

  async lexicons(): Promise<Lexicon[]> {
    return this.#list().map((skill) => {
      const lexicon = this.#lexicons.get(skill) ?? Lexicon.of(wordsOf(`${skill.name} ${skill.text}`))
      this.#lexicons.set(skill, lexicon)
      return lexicon
    })
  }

  async #match(match: Match, signal: AbortSignal): Promise<SkillMatch[]> {
    const skills = this.#list()
    if (match.by === 'ranked') return matchRanked(skills, match.text, this.stem, signal)
    return skills.flatMap(skill => (match.by === 'words' ? matchWords(skill, match.words) : matchLiteral(skill, match.text)) ?? [])
  }

  #list(): Skill[] {
    const { skills, problems } = this.files.list()
    this.report(problems)
    return skills
  }
}
