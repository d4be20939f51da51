// The entry of the classic script, dist/butler-search.js.
// The libraries come first, which keeps our own code together within gzip's window.
import 'lit/directives/guard.js'
import 'hotkeys-js'
import 'lit'
import '../api/text/fold.ts'
import { defaults } from './client.ts'
import { register } from './register.ts'

const source = (document.currentScript as HTMLScriptElement | null)?.src ?? ''
// An inline or blob: script has nothing beside it.
if (/^https?:/.test(source)) defaults.endpoint = new URL('api/search', source).href

register()
