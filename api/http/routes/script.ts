import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { type H3Event, handleCacheHeaders, noContent } from 'h3'
import { packagePath } from '../../package-path.ts'
import type { Route } from '../route.ts'

export function scriptRoute(): Route {
  let script: { plain: Buffer; gzipped: Buffer; etag: string } | undefined
  const answer = (event: H3Event): unknown => {
    if (!script) {
      const plain = readFileSync(packagePath('dist/butler-search.js'))
      script = {
        plain,
        gzipped: gzipSync(plain),
        etag: `W/"${createHash('sha256').update(plain).digest('base64url')}"`,
      }
    }
    const { headers } = event.res
    headers.set('vary', 'accept-encoding, origin')
    if (handleCacheHeaders(event, { etag: script.etag, cacheControls: ['no-cache'] })) return noContent(304)
    headers.set('content-type', 'text/javascript; charset=utf-8')
    if (!/\bgzip\b/.test(event.req.headers.get('accept-encoding') ?? '')) return script.plain
    headers.set('content-encoding', 'gzip')
    return script.gzipped
  }
  return {
    path: '/butler-search.js',
    summary: 'The palette, as one classic script',
    open: true,
    responses: { 200: 'text/javascript' },
    answer,
  }
}
