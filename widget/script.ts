// The entry of the classic script, dist/butler-search.js.
import { defaults } from './client.ts'
import { register } from './register.ts'

const source = (document.currentScript as HTMLScriptElement | null)?.src ?? ''
// An inline or blob: script has nothing beside it.
if (/^https?:/.test(source)) defaults.endpoint = new URL('api/search', source).href

register()
