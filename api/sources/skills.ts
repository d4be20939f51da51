import { setImmediate } from 'node:timers/promises'
import type { Category } from '../contract.ts'
import type { Call } from '../postgres/call.ts'
import { PREVIEW_LEAD, PREVIEW_LENGTH, type PreviewRow, type Wanted } from '../postgres/row-preview.ts'
import type { Stemmer } from '../postgres/stemmer.ts'
import { Lexicon } from '../text/lexicon.ts'
import { wordsOf } from '../text/words.ts'
import { fillLink } from './link.ts'
import type { Skill, SkillFiles } from './skill-files.ts'
import { matchPlain, matchRanked, type SkillMatch } from './skill-matching.ts'
import { type Hit, type Link, type Query, type Source, TITLE_LENGTH } from './source.ts'
import { foldCase } from '../text/literal.ts'

export const skills: Category = { name: 'skills', label: 'Skills', icon: 'code' }

export class SkillSource implements Source {
  readonly category = skills.name
  readonly kind = 'entity'
  readonly #lexicons = new WeakMap<Skill, Lexicon>()

  constructor(
    readonly butler: string,
    readonly files: SkillFiles,
    private readonly link: Link,
    private readonly stem: Stemmer,
    private readonly report: (problems: string[]) => void,
  ) {}

  async find(query: Query, call: Call): Promise<Hit[]> {
    if (query.after || query.before) return []
    await this.link.refresh?.()
    const link = this.link.configured ?? this.link.builtIn?.(skills.name)
    // The databases get their statements first, and work while the disk is read.
    await setImmediate().then(() => setImmediate())
    return (await this.#match(query, call)).map(({ skill: { name }, rank, passage, words }) => ({
      id: name,
      source: skills.name,
      sortId: name,
      rank,
      time: null,
      title: name,
      titleLength: TITLE_LENGTH,
      passage: passage ?? name,
      words,
      url: () => fillLink(link, { id: name, butler: this.butler }),
    }))
  }

  async preview({ id, source = skills.name, needles }: Wanted): Promise<PreviewRow | undefined> {
    if (source !== skills.name) return undefined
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
        {
          name: 'text',
          role: 'body',
          text: text.slice(start, end),
          before: start > bodyStart,
          after: end < text.length,
        },
        { name: 'front matter', role: 'meta', text: text.slice(0, bodyStart).replace(/^\s*---|---\s*$/g, '') },
      ],
    }
  }

  async lexicons(): Promise<Lexicon[]> {
    return this.#list().map(skill => {
      const lexicon = this.#lexicons.get(skill) ?? Lexicon.of(wordsOf(`${skill.name} ${skill.text}`))
      this.#lexicons.set(skill, lexicon)
      return lexicon
    })
  }

  async #match({ match, coverage, except = [] }: Query, call: Call): Promise<SkillMatch[]> {
    const skills = this.#list().map(skill =>
      coverage === 'names' ? { name: skill.name, text: '', folded: '', bodyStart: 0 } : skill,
    )
    const found =
      match.by === 'ranked'
        ? await matchRanked(skills, match, this.stem, call)
        : skills.flatMap(skill => matchPlain(skill, match) ?? [])
    return found.filter(({ skill }) => !except.some(earlier => matchPlain(skill, earlier)))
  }

  #list(): Skill[] {
    const { skills, problems } = this.files.list()
    this.report(problems)
    return skills
  }
}
