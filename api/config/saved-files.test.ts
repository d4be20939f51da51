import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { butlerFiles } from '../testing/files.ts'

const SKILL = '---\nname: tea\n---\n\nBrew the tea\nfor three minutes.\n'

test.each([
  ['CRLF', text => text.replaceAll('\n', '\r\n')],
  ['CR', text => text.replaceAll('\n', '\r')],
  ['a byte-order mark', text => `\uFEFF${text}`],
  ['no last line break', text => text.trimEnd()],
  ['blank lines first', text => `\n\n${text}`],
])('files saved with %s work like clean ones', async (_, save) => {
  const api = startApi({
    files: { 'health/butler.toml': save('[butler]\nname = "health"\n'), 'health/skills/tea/SKILL.md': save(SKILL) },
    settings: save('[categories.skills]\nlink = "/{id}"\n'),
  })
  expect(await api.results('skills', 'tea')).toMatchObject([
    { butler: 'health', url: '/tea', excerpt: 'Brew the tea\nfor three minutes.' },
  ])
  expect(api.logged).toEqual([])
})

test.each([
  ['no front matter', 'Brew the tea', 'Brew the tea'],
  ['nothing in it', '', 'tea'],
])('a SKILL.md with %s is a skill', async (_, text, excerpt) => {
  const api = startApi({ files: { ...butlerFiles(['health']), 'health/skills/tea/SKILL.md': text }, settings: '' })
  expect(await api.results('skills', 'tea')).toMatchObject([{ excerpt }])
})

test.each([
  ['[butler', /butler.toml:1:\d+: Invalid TOML/],
  ['[butler]\nname =\u00A0"x"', /butler.toml:2:\d+: .*no-break space \(U\+00A0\)/],
  ['[butler]\nname\u200B = "x"', /invisible character \(U\+200B\)/],
  ['[butler]\nname = “x”', /curly quote/],
  ['[butler]\nname = "a\u00A0b" c', /^(?!.*no-break).*Invalid TOML/],
  ['', /butler.toml: butler is required/],
  ['[butler]\nname = 3', /butler.toml: butler.name must be a string/],
  ['[butler]\nname = "${NOT_SET}"', /butler.name uses NOT_SET/],
  ['[butler]\nname = "Health"', /butler.name "Health" is taken by /],
  [Buffer.from('\uFEFF[butler]\nname = "x"', 'utf16le'), /butler.toml: cannot be read as UTF-8.*PowerShell/],
])('a butler.toml of %j costs that butler alone, and is logged', async (text, problem) => {
  const api = startApi({ files: { ...butlerFiles(['health']), 'other/butler.toml': text } })
  expect((await api.search.sources()).butlers).toEqual(['health'])
  expect(api.logged).toMatchObject([{ problem: expect.stringMatching(problem) }])
})

test('a broken skill costs that skill alone, and is logged once', async () => {
  const api = startApi({
    files: {
      ...butlerFiles(['health']),
      'health/.agents/skills': 'a file where a folder should be',
      'health/skills/tea/SKILL.md': SKILL,
      'health/skills/huge/SKILL.md': 'tea '.repeat(300_000),
      'health/skills/latin/SKILL.md': Buffer.from('thé tea', 'latin1'),
    },
  })
  const skills = join(api.configDir, 'health/skills')
  mkdirSync(join(skills, 'folder/SKILL.md'), { recursive: true })
  symlinkSync('nowhere', join(skills, 'dangling'))
  symlinkSync('loop', join(skills, 'loop'))
  for (const _ of [1, 2]) expect(await api.titles('skills', 'tea')).toEqual(['tea'])
  expect(api.logged.map(({ problem }) => /agents|dangling|folder|huge|latin|loop/.exec(problem)[0]).sort()).toEqual([
    'agents',
    'dangling',
    'folder',
    'huge',
    'latin',
    'loop',
  ])
})
