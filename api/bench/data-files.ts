import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'

/** The rows of `name.jsonl.gz` or `name.jsonl`; undefined if the folder has neither. */
export function readRows<Row>(folder: string, name: string): Row[] | undefined {
  const path = [`${name}.jsonl.gz`, `${name}.jsonl`].map(file => join(folder, file)).find(path => existsSync(path))
  if (!path) return undefined
  const bytes = path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)
  return new TextDecoder()
    .decode(bytes)
    .split('\n')
    .filter(line => line.trim())
    .map(line => JSON.parse(line) as Row)
}
