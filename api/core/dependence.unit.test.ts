import { expect, test } from 'vitest'
import { checkedValues } from './checked-values.ts'
import { dependenceOf, writtenSql } from './dependence.ts'

test.each([
  [`lower(status) <> 'select now()' -- from users`, 'its row', []],
  [`a IS DISTINCT FROM b`, 'its row', []],
  [`tenant = current_setting('app.tenant')`, 'the database', []],
  [
    `id IN (SELECT a FROM Members m, app."Odd ""one""" AS o JOIN roles ON (true) WHERE x = :user)`,
    'the database',
    ['public.members', 'app.Odd "one"', 'public.roles'],
  ],
  [
    `id IN (WITH RECURSIVE up(id) AS (SELECT id FROM teams) SELECT id FROM up, unnest(:ids))`,
    'the database',
    ['public.teams'],
  ],
  [`EXISTS (SELECT FROM members WHERE until > now())`, 'anything', ['public.members']],
  [`due < 'today'`, 'anything', []],
  [`"may see"(id)`, 'anything', []],
  [`id IN (SELECT id FROM app.allowed(7))`, 'anything', []],
])('%s depends on %s', (sql, dependence, tables) => {
  const written = writtenSql(sql, 'public')
  expect([dependenceOf([written]), written.reads.map(({ schema, name }) => `${schema}.${name}`)]).toEqual([
    dependence,
    tables,
  ])
})

test.each([
  [
    `CHECK (((state)::text = ANY ((ARRAY['a'::character varying, 'b (c)'::character varying])::text[])))`,
    ['a', 'b (c)'],
  ],
  [`CHECK (((state IS NULL) OR (state = 'a'::text) OR (state = 'B or C'::text)))`, ['a', 'B or C']],
  [`CHECK ((VALUE = ANY (ARRAY['a'::text])))`, ['a']],
  [`CREATE TABLE t (kind CHECK (kind IN ('x')), "state" text check("state" in ('a','b')))`, ['a', 'b']],
  [`CHECK (state NOT IN ('a'))`, undefined],
  [`CHECK (state IN ('a') OR length(state) > 3)`, undefined],
  [`CHECK (state IN ('a') OR other IS NULL)`, undefined],
])('the values in %s', (sql, values) => expect(checkedValues(sql, 'state')).toEqual(values))
