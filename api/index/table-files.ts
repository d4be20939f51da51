// One table's index files. Any set of them is a valid start: each row has its version, and a sync fixes what differs.
import { messageOf } from '../core/errors.ts'
import type { FileNames, Folder } from './folder.ts'
import type { Segment } from './segment.ts'
import { encodeSegment, openSegment } from './segment-file.ts'

export class TableFiles {
  /** Those that this process has written or tried to open. */
  #known = new Set<string>()
  readonly #writing = new Set<string>()
  #hasRemovedOthers = false

  /** With `isAsked`, files are kept even where there are none yet. */
  constructor(
    private readonly folder: Folder,
    private readonly names: FileNames,
    public isAsked: boolean,
  ) {}

  /** A table that has files, of whatever settings or format, goes on having them. */
  get areKept(): boolean {
    return this.isAsked || ['.segment', '.sqlite'].some(ending => this.folder.list(this.names.table, ending).length > 0)
  }

  /** Whether another process has added or removed any since they were opened. */
  get haveChanged(): boolean {
    const paths = this.#list()
    return paths.length !== this.#known.size || paths.some(path => !this.#known.has(path))
  }

  /** Those that are there now, the newest first. Any of `open` is not read again. */
  async open(open: Segment[], onDamaged: (path: string, cause: string) => void): Promise<Segment[]> {
    const paths = this.#list()
    this.#known = new Set(paths)
    const segments: Segment[] = []
    for (const path of paths.toReversed()) {
      try {
        segments.push(open.find(({ file }) => file?.path === path) ?? (await openSegment(path)))
      } catch (error) {
        if ((error as { code?: string }).code !== 'ENOENT') onDamaged(path, messageOf(error))
      }
    }
    return segments
  }

  /** Gives the same segment, read from its new file. */
  async write(segment: Segment): Promise<Segment> {
    const path = this.folder.newPath(this.names.index, 'segment')
    this.#writing.add(path)
    try {
      await this.folder.write(path, await encodeSegment(segment))
      const written = await openSegment(path)
      this.#known.add(path)
      return written
    } finally {
      this.#writing.delete(path)
    }
  }

  /** Removes the files that these segments have replaced. */
  keepOnly(segments: Segment[]): void {
    const used = new Set(segments.map(({ file }) => file?.path))
    // Those of other settings go only once, or two processes that differ in those would take turns for ever.
    const fitting = this.folder.list(this.names.index)
    const others = this.#hasRemovedOthers
      ? []
      : this.folder.list(this.names.table, '.segment').filter(path => !fitting.includes(path))
    for (const path of [...this.#known, ...others]) if (!used.has(path)) this.folder.remove(path)
    this.#hasRemovedOthers = true
    this.#known = new Set(this.#list().filter(path => this.#known.has(path)))
    this.folder.removeAbandoned()
  }

  #list(): string[] {
    return this.folder.list(this.names.index, '.segment').filter(path => !this.#writing.has(path))
  }
}
