import { crc32 } from 'node:zlib'
import type { Field, Row } from '../../core/row.ts'
import type { Table } from '../../core/source.ts'
import { checksumsOf, type RowVersion, type Tracking } from '../../core/tracking.ts'
import { hideSecrets } from '../../text/hiding/hide.ts'
import type { SecretNames } from '../../text/secrets.ts'
import type { Skill, SkillFiles } from './skill-files.ts'

interface Read {
  row: Row
  version: RowVersion
}

/** One butler's skills. */
export class SkillsTable implements Table {
  readonly name = 'skills'
  readonly tracking: Tracking
  readonly #known = new WeakMap<Skill, Read>()

  constructor(
    private readonly files: SkillFiles,
    readonly language: string,
    private readonly secrets: SecretNames,
    private readonly report: (problems: string[]) => void,
  ) {
    const versions = (): RowVersion[] => this.#list().map(({ version }) => version)
    this.tracking = {
      store: { key: files.folder, now: async () => ({ time: Date.now(), version: versions().join() }) },
      identity: language,
      isInMemory: true,
      changesByCommit: { rows: true, visibility: true },
      accessOf: () => 'all',
      visible: async () => ({}),
      continues: () => true,
      startSync: () => ({
        changes: async () => undefined,
        checksums: async () => checksumsOf(versions()),
        versions: async () => ({ size: versions().length, batches: [versions()] }),
        read: async ids => {
          const found = this.#list().filter(({ row }) => ids.includes(row.id))
          return { rows: found.map(({ row }) => row), versions: found.map(({ version }) => version) }
        },
        position: () => ({ text: '', isCurrent: true }),
      }),
    }
  }

  sortIdOf(id: string): string {
    return id
  }

  async read(ids: string[]): Promise<Row[]> {
    return this.#list().flatMap(({ row }) => (ids.includes(row.id) ? row : []))
  }

  async containing(): Promise<string[]> {
    return this.#list().map(({ row }) => row.id)
  }

  /** As they are on the disk now. */
  #list(): Read[] {
    const { skills, problems } = this.files.list()
    this.report(problems)
    return skills.map(skill => {
      const read = this.#known.get(skill) ?? {
        row: this.#toRow(skill),
        version: [skill.name, 0, 1, crc32(skill.text, crc32(skill.name))],
      }
      this.#known.set(skill, read)
      return read
    })
  }

  #toRow({ name, text, bodyStart }: Skill): Row {
    const [frontMatter = '', body = ''] = [text.slice(0, bodyStart), text.slice(bodyStart)].map(own =>
      hideSecrets(own.replaceAll('\0', ' '), this.secrets),
    )
    const fields: Field[] = [
      { name: 'text', role: 'body', text: body },
      {
        name: 'front matter',
        role: 'body',
        isAside: true,
        text: frontMatter,
        lines: () => frontMatter.trim().slice(3, -3),
      },
    ]
    return { id: name, time: null, title: name, fields, linkValues: {} }
  }
}
