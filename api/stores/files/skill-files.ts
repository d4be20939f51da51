import { existsSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { readTextFile } from '../../core/text-file.ts'
import { messageOf } from '../../core/errors.ts'

export interface Skill {
  name: string
  text: string
  /** Where the text after the front matter starts. */
  bodyStart: number
}

/** `.claude` is a link to `.agents`, so it is not read too. */
const SKILL_FOLDERS = ['skills', join('.agents', 'skills')]
const MAX_BYTES = 1024 * 1024
const FRONT_MATTER = /^\s*---[ \t]*\n(?:[^]*?\n)?---[ \t]*(?:\n|$)/

/** One butler's skills. Every call looks at the disk, and reads only the files that have changed. */
export class SkillFiles {
  #read = new Map<string, { version: string; skill: Skill }>()

  constructor(
    readonly folder: string,
    private readonly configDir: string,
  ) {}

  list(): { skills: Skill[]; problems: string[] } {
    const skills = new Map<string, Skill>()
    const problems: string[] = []
    const previous = this.#read
    this.#read = new Map()

    for (const { name, path } of SKILL_FOLDERS.flatMap(folder => candidates(join(this.folder, folder), problems))) {
      if (skills.has(name)) continue
      try {
        const stats = statSync(path, { throwIfNoEntry: false })
        if (!stats) {
          // Throws for a link that leads nowhere; a folder with no SKILL.md is just no skill.
          statSync(dirname(path))
          continue
        }
        const version = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
        const known = previous.get(path)
        const skill = known?.version === version ? known.skill : this.#readSkill(name, path, stats)
        this.#read.set(path, { version, skill })
        skills.set(name, skill)
      } catch (error) {
        problems.push(messageOf(error))
      }
    }
    return { skills: [...skills.values()], problems }
  }

  #readSkill(name: string, path: string, stats: Stats): Skill {
    const inside = relative(realpathSync(this.configDir), realpathSync(path))
    if (inside.split(sep)[0] === '..' || isAbsolute(inside)) throw new Error(`${path}: links out of ${this.configDir}`)
    if (!stats.isFile()) throw new Error(`${path}: is not a file`)
    if (stats.size > MAX_BYTES) throw new Error(`${path}: is over the limit of 1 MB`)
    const text = readTextFile(path)
    return { name, text, bodyStart: FRONT_MATTER.exec(text)?.[0].length ?? 0 }
  }
}

function candidates(folder: string, problems: string[]): { name: string; path: string }[] {
  try {
    const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : []
    return entries.filter(entry => !entry.isFile()).map(({ name }) => ({ name, path: join(folder, name, 'SKILL.md') }))
  } catch (error) {
    problems.push(messageOf(error))
    return []
  }
}
