import type { LitElement } from 'lit'
import type { ButlerSearchCommand } from './commands.ts'
import type { EntryController } from './controllers/entry.ts'
import type { PreviewController } from './controllers/preview.ts'
import type { RecentsController } from './controllers/recents.ts'
import type { SearchController } from './controllers/search.ts'
import type { SelectionController } from './controllers/selection.ts'
import type { SourcesController } from './controllers/sources.ts'
import type { ButlerSearchLabels } from './labels.ts'
import type { Narrowed } from './narrowing.ts'

/** What the list and the views use of the element. */
export interface Host extends LitElement {
  base?: string
  categories?: string
  placeholder?: string
  previewUnlinked?: boolean
  commands?: ButlerSearchCommand[]
  colors?: Record<string, string>
  hide(): void
}

/** The element and its controllers. */
export interface Palette {
  host: Host
  entry: EntryController
  preview: PreviewController
  recents: RecentsController
  search: SearchController
  selection: SelectionController
  sources: SourcesController
  labels: ButlerSearchLabels
  /** The entry, taken apart. */
  narrowed: Narrowed
}
