import { setImmediate } from 'node:timers/promises'
import type { Category } from '../contract.ts'
import { BODY_RANK } from '../postgres/query.ts'
import { fillLink } from './link.ts'
import type { Skill, SkillFiles } from './skill-files.ts'
import { type Hit, type LinkTemplate, type Query, type Source, TITLE_LENGTH } from './source.ts'
import { foldCase, passageAround, titleRank } from './text-match.ts'

export const skills: Category = { name: 'skills', label: 'Skills', icon: 'code' }

export class SkillSource implements Source {
  readonly category = skills.name

  constructor(
    readonly butler: string,
    readonly files: SkillFiles,
    private readonly link: LinkTemplate,
    private readonly report: (problems: string[]) => void,
  ) {}

  async find(query: Query): Promise<Hit[]> {
    if (query.after || query.before) return []
    const link = await this.link()
    // The databases get their statements first, and work while the disk is read.
    await setImmediate().then(() => setImmediate())
    const { skills, problems } = this.files.list()
    this.report(problems)
    return skills.flatMap((skill) => {
      const passage = passageOf(skill, foldCase(query.text))
      const rank = titleRank(skill.name, query.text) ?? (passage === undefined ? undefined : BODY_RANK)
      if (rank === undefined) return []
      return {
        id: skill.name,
        sortId: skill.name,
        rank,
        time: null,
        title: skill.name,
        titleLength: TITLE_LENGTH,
        passage: passage ?? skill.name,
        url: fillLink(link, { id: skill.name, butler: this.butler }),
      }
    })
  }
}

/** From the body if it has a match: the front matter mostly repeats the name. */
function passageOf({ text, folded, bodyStart }: Skill, needle: string): string | undefined {
  const inBody = folded.indexOf(needle, bodyStart)
  if (inBody >= 0) return passageAround(text.slice(bodyStart), inBody - bodyStart, needle.length)
  const anywhere = folded.indexOf(needle)
  return anywhere >= 0 ? passageAround(text, anywhere, needle.length) : undefined
}
