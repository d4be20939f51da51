import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { highlighted, startApi } from '../../testing/api.ts'
import { butlerFiles, createFolder, writeFiles } from '../../testing/files.ts'

const start = files => startApi({ files: { ...butlerFiles(['general', 'health']), ...files } })

test('only the match is highlighted, not the Markdown beside it', async () => {
  const [skill] = await start({ 'health/skills/a/SKILL.md': 'Use the **latest** readings **now**' }).results(
    'skills',
    'readings',
  )
  expect(skill.excerpt).toBe('Use the **latest** readings **now**')
  expect(highlighted(skill)).toEqual(['readings'])
})

test('skills are ordered as rows are', async () => {
  const names = ['tea', 'green-tea', 'steam', 'other']
  const api = start(Object.fromEntries(names.map(name => [`health/skills/${name}/SKILL.md`, 'TEA'])))
  expect(await api.titles('skills', 'tea')).toEqual(names)
})

test('the front matter is searched too', async () => {
  const api = start({ 'health/skills/a/SKILL.md': '---\ndescription: the day ahead\n---\nBody' })
  expect((await api.results('skills', 'day ahead')).map(highlighted)).toEqual([['day ahead']])
})

test('a skill that is added, edited or removed shows in the next search', async () => {
  const api = start()
  expect(await api.titles('skills', 'one')).toEqual([])
  writeFiles(api.configDir, { 'health/skills/a/SKILL.md': 'one' })
  expect(await api.titles('skills', 'one')).toEqual(['a'])
  writeFiles(api.configDir, { 'health/skills/a/SKILL.md': 'three' })
  expect([await api.titles('skills', 'one'), await api.titles('skills', 'three')]).toEqual([[], ['a']])
  rmSync(join(api.configDir, 'health/skills/a'), { recursive: true })
  expect(await api.titles('skills', 'three')).toEqual([])
})

test('links are followed inside the config folder and not out of it', async () => {
  const api = start({ 'shared/skills/memory/SKILL.md': 'needle' })
  const outside = createFolder({ 'SKILL.md': 'needle' })
  for (const butler of ['general', 'health']) {
    mkdirSync(join(api.configDir, butler, '.agents/skills'), { recursive: true })
    symlinkSync('.agents', join(api.configDir, butler, '.claude'))
    symlinkSync('../../../shared/skills/memory', join(api.configDir, butler, '.agents/skills/memory'))
  }
  symlinkSync(outside, join(api.configDir, 'health/.agents/skills/outside'))
  expect(await api.results('skills', 'needle')).toMatchObject([
    { id: 'memory', butler: 'general' },
    { id: 'memory', butler: 'health' },
  ])
  expect(api.logged).toMatchObject([{ problem: expect.stringMatching(/outside.SKILL.md: links out of/) }])
})
