import type { Category } from '../contract/answers.ts'
import type { Layout, TableName } from '../core/description.ts'
import type { Source } from '../core/source.ts'

/** One table of an application's store. */
export interface PresetTable extends Pick<Source, 'kind' | 'hasMessages' | 'uuidPrefix'> {
  category: Category
  table: TableName
  layout: Layout
}

export interface PresetOptions {
  store: 'postgres' | 'sqlite'
  schema: string
  includesAudit: boolean
}

/** What `[[sources]]` with a `preset` stands for. */
export type Preset = (options: PresetOptions) => PresetTable[]
