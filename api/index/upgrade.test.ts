// Index files of format 4, which are SQLite files.
import { createHash } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { vectorOf } from '../testing/embeddings-server.ts'
import { createFolder } from '../testing/files.ts'
import { indexBytes, indexedFiles } from '../testing/indexed.ts'
import { startThings } from '../testing/meaning.ts'
import { createSqlite } from '../testing/sqlite.ts'
import { quantized } from './embeddings/quantizing.ts'

const sha256 = (text, encoding) => createHash('sha256').update(text).digest(encoding)
const namePart = value => sha256(JSON.stringify(value), 'hex').slice(0, 12)

/** With the name and the tables that format 4 has. */
function writeOldFile(indexDir, db, passages) {
  const name = [['sqlite', db.path], ['things', 'main', 'main.things'], 'its settings'].map(namePart).join('-')
  const file = createSqlite(
    `PRAGMA user_version = 4; CREATE TABLE texts (body); INSERT INTO texts VALUES ('password: hunter2');
    CREATE TABLE embedding (model, dimensions); INSERT INTO embedding VALUES ('sample', 256);
    CREATE TABLE vectors (digest TEXT UNIQUE, vector BLOB)`,
    join(indexDir, `${name}-1767225600000.sqlite`),
  )
  for (const text of passages) {
    const vector = Buffer.from(quantized(vectorOf(text, 256)).buffer).toString('hex')
    file.sql(`INSERT INTO vectors VALUES ('${sha256(text, 'base64url').slice(0, 22)}', x'${vector}')`)
  }
  file.close()
}

test.each(['index', 'a server'])('%s takes the vectors over, and then removes the old file', async who => {
  const { db, server, start } = await startThings('sqlite', [
    { id: 1, title: 'Sofa', body: 'Seats three' },
    { id: 2, title: 'Dog' },
    { id: 3, title: 'Doctor' },
  ])
  const indexDir = createFolder()
  writeOldFile(indexDir, db, ['Sofa\nSeats three', 'Dog'])
  const api = start({ indexDir })
  if (who === 'index') await api.index()
  await expect.poll(() => api.near('physician', { limit: 1 })).toEqual(['Doctor'])
  expect(await api.near('couch', { limit: 1 })).toEqual(['Sofa'])
  expect(server.take().sort()).toEqual(['Doctor', 'couch', 'physician'])
  await expect.poll(() => readdirSync(indexDir).join()).not.toContain('.sqlite')
  expect(indexedFiles(api)).toHaveLength(1)
  expect(indexBytes(api)).not.toContain('hunter2')
})
