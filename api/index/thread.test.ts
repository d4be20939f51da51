import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createFolder } from '../testing/files.ts'
import { Thread } from './thread.ts'

test('a thread finishes its work before it stops, since the driver would otherwise abort the process', async () => {
  const path = join(createFolder({ index: '' }), 'index')
  const thread = new Thread()
  await thread.run(path, 'startBuild', { mark: '', asOf: 0, language: 'english' })
  const entries = Array.from({ length: 5000 }, (_, key) => [String(key), 0, 1, 1])
  const [, queued] = await Promise.all([
    thread.run(path, 'enter', 0, entries),
    thread.run(path, 'queued', 4999, 10),
    thread.stop(),
  ])
  expect(queued).toEqual([['4999', null]])
})
