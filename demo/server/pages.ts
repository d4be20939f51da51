import { readdirSync, readFileSync } from 'node:fs'
import { extname } from 'node:path'
import { type H3, HTTPError } from 'h3'
import { packagePath } from '../../api/package-path.ts'
import { checkHost } from '../../api/http/access.ts'
import type { Records } from './records.ts'

const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' }

/** Adds the two dashboards and the shop's page, as vite built them, and the data behind their pages. */
export function addPages(app: H3, records: Records): void {
  const serveFile = (route: string, file: string): void => {
    const body = readFileSync(packagePath(`dist/demo/${file}`))
    const headers = { 'content-type': `${TYPES[extname(file)]}; charset=utf-8` }
    app.get(route, () => new Response(body, { headers }))
  }
  for (const route of ['/', '/butlers/**']) serveFile(route, 'index.html')
  serveFile('/app/**', 'app/index.html')
  serveFile('/shop', 'shop/index.html')
  for (const name of readdirSync(packagePath('dist/demo/assets'))) serveFile(`/assets/${name}`, `assets/${name}`)

  app.get('/demo/page', async event => {
    checkHost(event, [])
    const { url } = event
    const page = await records.page(new URL(url.searchParams.get('url') ?? '/', url))
    if (!page) throw new HTTPError({ status: 404 })
    return page
  })
}
