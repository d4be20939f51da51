import type { Category } from '../contract/answers.ts'
import type { TableDescription } from '../core/description.ts'
import type { Source } from '../core/source.ts'

/** One table of an application's store. */
export interface PresetTable extends Pick<Source, 'kind' | 'hasMessages' | 'uuidPrefix'> {
  category: Category
  description: TableDescription
}

/** What `[[sources]]` with a `preset` stands for. */
export type Preset = (schema: string) => PresetTable[]
