import type { Category } from '../contract.ts'
import type { Layout } from './table-source.ts'

/** A category that lives in butlers' tables. */
export interface ButlerCategory extends Category {
  /** The one butler that has it; without this, every butler does. */
  owner?: string
  layout(schema: string): Layout
}
