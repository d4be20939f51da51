// The worked example of docs/any-application.md, on tables of Redmine's shape.
import { beforeAll, expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createDatabase } from '../testing/database.ts'
import { exampleIn } from '../testing/docs.ts'

const USERS = { admin: 1, manager: 2, developer: 3, client: 4, tester: 5, stranger: 6 }
const ONLY_TRACKERS_2_AND_11 = `permissions_all_trackers:
  view_issues: ''0''
permissions_tracker_ids:
  view_issues:
  - ''2''
  - 11
  add_issues:
  - 1
`

const DATABASE = `
  CREATE TABLE users (id int PRIMARY KEY, type text DEFAULT 'User', admin boolean DEFAULT false, firstname text, lastname text);
  CREATE TABLE groups_users (group_id int, user_id int);
  CREATE TABLE projects (id int PRIMARY KEY, name text, identifier text, is_public boolean, status int);
  CREATE TABLE enabled_modules (project_id int, name text);
  CREATE TABLE roles (id int PRIMARY KEY, builtin int, issues_visibility text, permissions text, settings text);
  CREATE TABLE members (id int PRIMARY KEY, user_id int, project_id int);
  CREATE TABLE member_roles (member_id int, role_id int);
  CREATE TABLE trackers (id int PRIMARY KEY, name text);
  CREATE TABLE issue_statuses (id int PRIMARY KEY, name text, is_closed boolean);
  CREATE TABLE issues (id int PRIMARY KEY, subject text, project_id int, is_private boolean, author_id int, assigned_to_id int,
    tracker_id int, status_id int DEFAULT 1, description text DEFAULT 'Seen on the ferry', updated_on timestamp);
  CREATE TABLE journals (id int PRIMARY KEY, journalized_id int, user_id int, private_notes boolean, notes text,
    journalized_type text DEFAULT 'Issue', created_on timestamp);

  INSERT INTO users (id, admin) SELECT id, id = 1 FROM generate_series(1, 6) AS id;
  INSERT INTO users (id, type) VALUES (20, 'Group'), (21, 'GroupNonMember');
  INSERT INTO groups_users VALUES (20, 3);
  INSERT INTO projects VALUES (1, 'Harbour', 'harbour', false, 1), (2, 'Commons', 'commons', true, 1),
    (3, 'Archived', 'archived', true, 9), (4, 'No issues', 'none', true, 1), (5, 'Front desk', 'desk', true, 1);
  INSERT INTO enabled_modules SELECT id, CASE id WHEN 4 THEN 'wiki' ELSE 'issue_tracking' END FROM projects;
  INSERT INTO roles VALUES (1, 1, 'default', '- :view_issues', NULL), (2, 0, 'all', '- :view_issues - :view_private_notes', NULL),
    (3, 0, 'default', '- :view_issues', NULL), (4, 0, 'own', '- :view_issues', NULL),
    (5, 0, 'all', '- :view_issues', '${ONLY_TRACKERS_2_AND_11}'), (6, 0, 'all', '- :view_wiki_pages', NULL);
  INSERT INTO members VALUES (1, 2, 1), (2, 3, 1), (3, 4, 1), (4, 5, 1), (5, 4, 2), (6, 21, 5);
  INSERT INTO member_roles VALUES (1, 2), (2, 3), (3, 4), (4, 5), (5, 6), (6, 4);
  INSERT INTO trackers VALUES (1, 'Bug'), (2, 'Feature');
  INSERT INTO issue_statuses VALUES (1, 'New', false), (2, 'Closed', true);
  INSERT INTO issues VALUES (1, 'Gangway sticks', 1, false, 2, NULL, 1), (2, 'Private', 1, true, 2, NULL, 1),
    (3, 'Private, for a group', 1, true, 2, 20, 1), (4, 'From the client', 1, false, 4, NULL, 2),
    (5, 'Public', 2, false, 1, NULL, 1), (6, 'Archived', 3, false, 2, NULL, 1), (7, 'Turned off', 4, false, 2, NULL, 1),
    (8, 'From a stranger', 5, false, 6, NULL, 1);
  UPDATE issues SET status_id = 2 WHERE id = 1;
  INSERT INTO journals VALUES (1, 1, 2, false, 'rusty'), (2, 1, 2, true, 'lawsuit'), (3, 4, 4, true, 'lawsuit')`

let api
beforeAll(async () => {
  const db = await createDatabase()
  await db.sql(DATABASE)
  api = startApi({ url: db.url, settings: exampleIn('docs/any-application.md', 'toml', 'issue_tracking') })
})

async function issuesOf(name, q) {
  const answer = await api.search.search({ q, match: 'smart', limit: 20 }, { access: { user: { id: USERS[name] } } })
  expect([answer.degraded, answer.incomplete]).toEqual([[], undefined])
  return answer.results.issues
}

test.each([
  ['admin', [1, 2, 3, 4, 5, 8], [1, 4]],
  ['manager', [1, 2, 3, 4, 5], [1, 4]],
  ['developer', [1, 3, 4, 5], []],
  ['client', [4], [4]],
  ['tester', [4, 5], []],
  ['stranger', [5, 8], []],
])('the %s finds the issues %j, and %j by private notes', async (name, issues, byNotes) => {
  const ids = async q => (await issuesOf(name, q)).map(({ id }) => Number(id)).sort()
  expect([await ids('ferry'), await ids('fery')]).toEqual([issues, issues])
  expect([await ids('lawsuit'), await ids('lawsiut')]).toEqual([byNotes, byNotes])
})

test('an issue is found by its number and its notes, with its link and the names that it points to', async () => {
  for (const q of ['#1', 'rusty'])
    expect(await issuesOf('developer', q)).toMatchObject([
      { title: 'Gangway sticks', subtitle: 'Harbour · Bug · Closed', url: '/issues/1', inactive: true },
    ])
})
