import type { ButlerSearchElement } from './butler-search.ts'
import type { ButlerSearchNavigateEvent, ButlerSearchToggleEvent } from './events.ts'

type Settings =
  | 'endpoint'
  | 'base'
  | 'open'
  | 'debounce'
  | 'timeout'
  | 'limit'
  | 'categories'
  | 'match'
  | 'fresh'
  | 'hotkey'
  | 'placeholder'
  | 'theme'
  | 'credentials'
  | 'fetch'
  | 'commands'
  | 'labels'
  | 'colors'

/** What the bare `<butler-search>` tag takes in JSX. It names no framework's types, so that none has to be installed. */
export interface ButlerSearchAttributes extends Partial<Pick<ButlerSearchElement, Settings>> {
  'storage-key'?: string
  'token-url'?: string
  'preview-unlinked'?: boolean
  'onnavigate'?: (event: ButlerSearchNavigateEvent) => void
  'ontoggle'?: (event: ButlerSearchToggleEvent) => void
  'ref'?: { current: ButlerSearchElement | null } | ((element: ButlerSearchElement | null) => void)
  'key'?: string | number
  'id'?: string
  'class'?: string
  'className'?: string
  'dir'?: string
  'style'?: object
  'children'?: unknown
}

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'butler-search': ButlerSearchAttributes
    }
  }
}
