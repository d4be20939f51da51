import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { defineHandler, type EventHandler, handleCacheHeaders, noContent } from 'h3'
import { packagePath } from '../package-path.ts'

/** Serves the widget as one classic script. */
export function scriptRoute(): EventHandler {
  let script: { plain: Buffer; gzipped: Buffer; etag: string } | undefined
  return defineHandler((event) => {
    if (!script) {
      const plain = readFileSync(packagePath('dist/butler-search.js'))
      script = { plain, gzipped: gzipSync(plain), etag: `W/"${createHash('sha256').update(plain).digest('base64url')}"` }
    }
    const { headers } = event.res
    headers.set('vary', 'accept-encoding, origin')
    if (handleCacheHeaders(event, { etag: script.etag, cacheControls: ['no-cache'] })) return noContent(304)
    headers.set('content-type', 'text/javascript; charset=utf-8')
    if (!/\bgzip\b/.test(event.req.headers.get('accept-encoding') ?? '')) return script.plain
    headers.set('content-encoding', 'gzip')
    return script.gzipped
  })
}
