import { register } from './register.ts'

export { ButlerSearchElement } from './butler-search.ts'
export type { ButlerSearchCommand } from './commands.ts'
export type { ButlerSearchNavigateEvent, ButlerSearchToggleEvent } from './events.ts'
export type { ButlerSearchAttributes } from './jsx.ts'
export type { ButlerSearchLabels } from './labels.ts'

register()
