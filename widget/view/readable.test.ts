import { expect } from '@open-wc/testing'
import { readableLine, readableMembers } from './readable.ts'

// A match stands between asterisks.
const marked = text => text.split('*')
const shown = parts => parts.join('*')

describe('an excerpt', () => {
  for (const [stored, read] of [
    ['{"at": "07:00", "channel": "*telegram*"}', 'At: 07:00 · Channel: *telegram*'],
    ['{"open": ["van", "*post*"], "streak_days": 12, "on": true}', 'Open: van, *post* · Streak days: 12 · On: true'],
    ['{"*streak_days*":*12*,"firstName":"Bo"}', '*Streak days*: *12* · First name: Bo'],
    ['[{"a": 1}, {"a": {"b": []}}]', 'A: 1 · A: B: –'],
    ['...the van", "status": "*pending*"}, {"task": "Renew...', '...the van · Status: *pending* · Task: Renew...'],
    ['..."b": 1, "c": "*x*", "d":...', '...B: 1 · C: *x* · D: ...'],
    ['...the *end* of it"}', '...the *end* of it'],
    ['{"note": "say "*hi*", then {go}: [1]", "path": "C:\\"}', 'Note: say "*hi*", then {go}: [1] · Path: C:\\'],
    ['{"a": "1", *"b": "2"*}', 'A: 1 · *B: 2*'],
    ['{"bo_b@example.com": "*x*", "password": •••}', 'bo_b@example.com: *x* · Password: •••'],
    ['---\nname: walk\ndescription: "A *long* one"\n---', 'Name: walk · Description: A *long* one'],
    ['...of it\nowner: >\n  *Bo*\n---', '...of it · Owner: *Bo*'],
  ]) {
    it(`${stored} reads ${read}`, () => expect(shown(readableLine(marked(stored)))).to.equal(read))
  }

  for (const text of [
    'Send {"a": *1*} to it',
    '{"a": *1*} is the payload',
    '...send {"a": *1*} to...',
    '...she said "yes", "*no*", "maybe"',
    '...and so it *ends*."',
    '[1] *Smith*, 2020',
    '[*12*]',
    '[*urgent*] call back',
    '{*name*} has signed',
  ]) {
    it(`${text} stays as it is`, () => expect(shown(readableLine(marked(text)))).to.equal(text))
  }
})

describe("a preview's text", () => {
  const members = text => readableMembers(marked(text)).map(({ name, value }) => [name && shown(name), shown(value)])

  it('gives each member under its name, and what is nested on lines of its own', () => {
    expect(members('*lent*_to: Bob\ntasks: [{"task": "Van", "status": "*pending*"}]\nnote: two\nlines')).to.eql([
      ['*Lent* to', 'Bob'],
      ['Tasks', 'Task: Van\nStatus: *pending*'],
      ['Note', 'two\nlines'],
    ])
  })

  it('is one value where it is JSON in a text column, or has names in words', () => {
    expect(members('{\n  "a": [\n    1,\n    2\n  ],\n  "b": "x"\n}')).to.eql([[undefined, 'A: 1, 2\nB: x']])
    expect(members('Lent to: ["Bo", "Ada"]')).to.eql([[undefined, 'Lent to: Bo, Ada']])
  })

  it('leaves prose and the code in it alone', () => {
    const text = 'Call it so:\n\n    "options": {"a": 1}\nnote: see [1]'
    expect(members(text)).to.eql([[undefined, text]])
  })
})
