// An issue tracker under rules like Redmine's: roles in projects, private issues and private notes.
import { qualified } from '../stores/postgres/sql.ts'
import { underCommits } from './commits.ts'
import { type Contestant, latencies, timed } from './measure.ts'
import { buildIndexes } from './product.ts'
import type { QuerySets } from './queries.ts'
import { figure, overall, table } from './report.ts'
import { createWorkload, type Defer, settingsFile, textColumns, type Workload } from './workload.ts'

const [ISSUES, NOTES, PROJECTS, USERS] = [50_000, 150_000, 200, 500]
/** So many users take turns. */
const SEARCHERS = 10
const TEXTS_PER_TABLE = 5000

const TRACKER = `
  CREATE TABLE projects AS SELECT id, id % 10 = 0 AS is_public FROM generate_series(1, ${PROJECTS}) AS id;
  CREATE TABLE roles (id, issues_visibility) AS VALUES (0, 'default'), (1, 'all'), (2, 'own');
  CREATE TABLE members AS SELECT u AS user_id, p AS project_id, (u + p) % 3 AS role_id
    FROM generate_series(1, ${USERS}) AS u, generate_series(1, ${PROJECTS}) AS p WHERE hashint4(u * 1000 + p) % 8 = 0;
  CREATE TABLE issues AS SELECT n AS id, n % ${PROJECTS} + 1 AS project_id, abs(hashint4(n)) % ${USERS} AS author_id,
    n % 23 = 0 AS is_private, left(text, 60) AS subject, text AS description, to_timestamp(1.7e9 + 600 * n) AS updated_on
    FROM generate_series(1, ${ISSUES}) AS n JOIN texts ON place = n % (SELECT count(*) FROM texts);
  CREATE TABLE notes AS SELECT n AS id, n % ${ISSUES} + 1 AS issue_id, abs(hashint4(n)) % ${USERS} AS user_id, n % 11 = 0 AS is_private, text
    FROM generate_series(1, ${NOTES}) AS n JOIN texts ON place = abs(hashint4(n)) % (SELECT count(*) FROM texts);
  ALTER TABLE issues ADD PRIMARY KEY (id); ALTER TABLE notes ADD PRIMARY KEY (id);
  CREATE INDEX ON notes (issue_id); CREATE INDEX ON issues (project_id); CREATE INDEX ON members (user_id, project_id)`

const withRole = (visibility: string): string => `project_id IN (
  SELECT project_id FROM members JOIN roles ON roles.id = role_id WHERE user_id = :id AND issues_visibility IN (${visibility}))`
const IS_PUBLIC = 'project_id IN (SELECT id FROM projects WHERE is_public)'

const SOURCE = {
  category: 'issues',
  table: 'issues',
  id: 'id',
  title: 'subject',
  fields: ['description'],
  time: 'updated_on',
  visible: `${withRole("'all'")} OR (${withRole("'default'")} OR ${IS_PUBLIC}) AND (NOT is_private OR author_id = :id)
    OR ${withRole("'own'")} AND author_id = :id`,
  children: [{ table: 'notes', parent: 'issue_id', fields: ['text'], visible: 'NOT is_private OR user_id = :id' }],
}

/** Its text comes from `original`. Through the library, with no HTTP. */
export async function visibleRules(original: Workload, sets: QuerySets, server: string, defer: Defer): Promise<string> {
  const texts = await textsOf(original)
  const workload = await createWorkload(
    server,
    { config: settingsFile({ sources: [SOURCE] }, defer) },
    defer,
    async client => {
      await client.query(
        'CREATE TEMP TABLE texts AS SELECT text, place - 1 AS place FROM unnest($1::text[]) WITH ORDINALITY AS own(text, place)',
        [texts],
      )
      await client.query(TRACKER)
    },
  )
  await buildIndexes(workload)
  await workload.engine.openIndexes()
  let turn = 0
  /** With no users, it has full access. */
  const caller = (users: number, fresh: boolean): Contestant => ({
    name: '',
    ask: q =>
      workload.engine.search(
        { q, match: 'smart', fresh },
        { access: users > 0 ? { user: { id: 1 + (turn++ % users) } } : true },
      ),
  })
  const firstMs = await timed(() => caller(1, true).ask('first'))
  const compare = async (fresh: boolean): Promise<string[]> => {
    const p95s: number[] = []
    for (const own of [0, 1, SEARCHERS].map(users => caller(users, fresh))) {
      await latencies([own], sets.warmUp)
      p95s.push(overall((await latencies([own], sets.measured)).get(own), 0.95))
    }
    const [all = 0, ...ofUsers] = p95s
    return [figure(all, ' ms'), ...ofUsers.map(own => figure(own / all, '×'))]
  }
  const rows = [
    ['while nothing is committed', ...(await compare(true))],
    ['with `fresh=false`, under commits', ...(await underCommits(workload, () => compare(false)))],
  ]
  const header = [
    `\`smart\` p95 on ${ISSUES} issues with ${NOTES} notes`,
    'Full access',
    'One user',
    `${SEARCHERS} users in turn`,
  ]
  return `${table(header, rows)}\n\nA user's first search takes ${figure(firstMs, ' ms')}.`
}

async function textsOf({ pool, tables }: Workload): Promise<string[]> {
  const texts: string[] = []
  for (const { description } of tables) {
    const { rows } = await pool.query<{ text: string }>(
      `SELECT left(concat_ws(' ', ${textColumns(description).join(', ')}), 300) AS text FROM ${qualified(description.table)} LIMIT ${TEXTS_PER_TABLE}`,
    )
    texts.push(...rows.map(({ text }) => text))
  }
  return texts
}
