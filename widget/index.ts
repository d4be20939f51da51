import { register } from './register.ts'

export { ButlerSearchElement } from './butler-search.ts'
export type { ButlerSearchNavigateEvent, ButlerSearchToggleEvent } from './events.ts'
export type { ButlerSearchLabels } from './labels.ts'

register()
