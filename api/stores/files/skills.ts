import type { Call } from '../../core/call.ts'
import { type Filters, filterer, type Query } from '../../core/query.ts'
import { documentOf, type Field, type Row } from '../../core/row.ts'
import { candidatesByScan, lexiconOf, postingsByScan } from '../../core/scanning.ts'
import type { Cursor, Postings, Table } from '../../core/source.ts'
import { hideSecrets } from '../../text/hiding/hide.ts'
import type { Lexicon } from '../../text/lexicon.ts'
import type { SecretNames } from '../../text/secrets.ts'
import type { Match } from '../../text/match.ts'
import type { Skill, SkillFiles } from './skill-files.ts'

const rows = new WeakMap<Skill, Row>()
const lexicons = new WeakMap<Row, Lexicon>()

/** One butler's skills, as they are on the disk when this is made. */
export class SkillsTable implements Table {
  readonly name = 'skills'
  readonly #rows: Row[]

  constructor(
    files: SkillFiles,
    readonly language: string,
    secrets: SecretNames,
    report: (problems: string[]) => void,
  ) {
    const { skills, problems } = files.list()
    report(problems)
    this.#rows = skills.map(skill => toRow(skill, secrets))
  }

  candidates(query: Query): Cursor {
    return candidatesByScan(this, query)
  }

  async *scan(_matches: Match[] | undefined, filters: Filters): AsyncGenerator<Row[]> {
    yield this.#rows.filter(filterer(filters))
  }

  async read(ids: string[]): Promise<Row[]> {
    return this.#rows.filter(({ id }) => ids.includes(id))
  }

  postings(stems: string[], call: Call): Promise<Postings> {
    return postingsByScan(this, stems, call)
  }

  async lexicons(call: Call): Promise<Lexicon[]> {
    for (const row of this.#rows) if (!lexicons.has(row)) lexicons.set(row, await lexiconOf([[row]], call))
    return this.#rows.flatMap(row => lexicons.get(row) ?? [])
  }
}

function toRow(skill: Skill, secrets: SecretNames): Row {
  const known = rows.get(skill)
  if (known) return known
  const { name, text, bodyStart } = skill
  const frontMatter = hideSecrets(text.slice(0, bodyStart), secrets)
  const fields: Field[] = [
    { name: 'text', role: 'body', text: hideSecrets(text.slice(bodyStart), secrets) },
    {
      name: 'front matter',
      role: 'body',
      isAside: true,
      text: frontMatter,
      lines: () => frontMatter.trim().slice(3, -3),
    },
  ]
  const row = {
    id: name,
    sortId: name,
    time: null,
    title: name,
    fields,
    linkValues: {},
    document: documentOf({ text: name }, fields),
  }
  rows.set(skill, row)
  return row
}
