// `has` and `tool`: which messages pass, by their attachments and tools.
import type { ExtraKind } from '../../contract/answers.ts'
import type { Call } from '../../core/call.ts'
import type { Extras, RowExtras } from '../../core/extras.ts'
import type { Filters } from '../../core/query.ts'
import type { Table } from '../../core/source.ts'
import { foldCase } from '../../text/literal.ts'

export class Narrowing {
  readonly #passing = new Map<Table, Map<string, RowExtras>>()

  constructor(
    private readonly has: ExtraKind | undefined,
    private readonly tool: string | undefined,
  ) {}

  /** The rows that pass, by id. Each table is asked once, for all the steps of a search. */
  async rowsOf(table: Table, filters: Filters, call: Call): Promise<Map<string, RowExtras>> {
    const known = this.#passing.get(table)
    if (known) return known
    const kinds: ExtraKind[] = this.has ? [this.has] : ['tool_call', 'tool_result']
    const rows = (await table.conversations?.withExtras({ ...filters, kinds, tool: this.tool }, call)) ?? []
    const passing = new Map(rows.filter(({ extras }) => this.#hasTool(extras)).map(row => [row.entry.id, row]))
    this.#passing.set(table, passing)
    return passing
  }

  #hasTool({ calls, results }: Extras): boolean {
    if (this.tool === undefined) return true
    const wanted = foldCase(this.tool)
    const names = [...(this.has === 'tool_result' ? [] : calls), ...(this.has === 'tool_call' ? [] : results)]
    return names.some(name => foldCase(name) === wanted)
  }
}

/** Which of a row's messages its extras belong to. */
export function partWithExtras(table: Table): number {
  return table.conversations?.row === 'exchange' ? 1 : 0
}
