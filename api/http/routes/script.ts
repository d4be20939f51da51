import { createHash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { type H3Event, handleCacheHeaders, noContent } from 'h3'
import { packageFolder } from '../../package-path.ts'
import { builtInScript } from '../built-in-script.ts'
import type { Route } from '../route.ts'

/** A bundle may be deployed with none of the package's files, or with only those that a tracer saw. */
function readScript(): Buffer {
  const folder = packageFolder()
  const file = folder && join(folder, 'dist/butler-search.js')
  return file && existsSync(file) ? readFileSync(file) : Buffer.from(builtInScript)
}

export function scriptRoute(): Route {
  let script: { plain: Buffer; gzipped: Buffer; etag: string } | undefined
  const answer = (event: H3Event): unknown => {
    if (!script) {
      const plain = readScript()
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
    // A host that calls `app.fetch` does its own compressing. Next.js drops this header, and would compress twice.
    if (!event.runtime || !/\bgzip\b/.test(event.req.headers.get('accept-encoding') ?? '')) return script.plain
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
