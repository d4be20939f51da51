// The words that corrections are drawn from: only those of rows that the caller may see.
import { createHash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import type { Call } from '../core/call.ts'
import { LEXICON_ROWS } from '../core/scanning.ts'
import { SHOWN_ZONES } from '../text/document.ts'
import { Lexicon } from '../text/lexicon.ts'
import type { OpenFile } from './open-file.ts'

const DOCS_PER_READ = 200
const CACHE_BYTES = 16_000_000

const known = new LRUCache<string, { lexicon: Lexicon; subtracts: boolean }>({
  maxSize: CACHE_BYTES,
  sizeCalculation: ({ lexicon }) => lexicon.bytes,
})
const digests = new WeakMap<string[], string>()

export async function allWords(file: OpenFile): Promise<Lexicon[]> {
  const { zones } = await file.exactWords()
  return SHOWN_ZONES.flatMap(zone => zones[zone].lexicons)
}

/** All words less those of the hidden rows if they are the fewer, and otherwise those of the newest visible rows. */
export async function visibleWords(file: OpenFile, visibleIds: string[], call: Call): Promise<Lexicon[]> {
  const { generation = 0, rowCount = 0 } = file.contents?.state ?? {}
  const key = `${file.path} ${generation} ${digestOf(visibleIds)}`
  let words = known.get(key)
  if (!words) {
    const hiddenCount = rowCount - visibleIds.length
    const subtracts = hiddenCount < Math.min(visibleIds.length, LEXICON_ROWS / 2)
    const docs = await file.read(
      'docNumbers',
      subtracts ? 'NOT IN' : 'IN',
      visibleIds,
      subtracts ? rowCount : LEXICON_ROWS,
    )
    words = { lexicon: await lexiconOf(file, docs, subtracts ? -1 : 1, call), subtracts }
    known.set(key, words)
  }
  return words.subtracts ? [...(await allWords(file)), words.lexicon] : [words.lexicon]
}

async function lexiconOf(file: OpenFile, docs: number[], sign: number, call: Call): Promise<Lexicon> {
  const counts = new Map<string, number>()
  for (let at = 0; at < docs.length; at += DOCS_PER_READ) {
    call.signal.throwIfAborted()
    for (const [token, count] of await file.read('wordsOfDocs', docs.slice(at, at + DOCS_PER_READ))) {
      counts.set(token, (counts.get(token) ?? 0) + sign * count)
    }
  }
  return Lexicon.of(counts)
}

function digestOf(ids: string[]): string {
  const digest = digests.get(ids) ?? createHash('sha256').update(ids.join('\0')).digest('base64')
  digests.set(ids, digest)
  return digest
}
