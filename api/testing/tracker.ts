// A small issue tracker with no foreign keys, whose permissions are memberships.
import { startApi } from './api.ts'
import { createDatabase } from './database.ts'
import { createSqlite } from './sqlite.ts'

export const STORES = ['postgres', 'sqlite']

const TABLES = `
  CREATE TABLE projects (id int PRIMARY KEY, name text, is_public boolean);
  CREATE TABLE members (project_id int, user_id int);
  CREATE TABLE statuses (id int PRIMARY KEY, is_closed boolean);
  CREATE TABLE issues (id int PRIMARY KEY, seq int, project_id int, author_id int, status_id int DEFAULT 1, subject text,
    body text, priority int, kind varchar(20) CHECK (kind IN ('Bug', 'it''s fine')), updated timestamp);
  CREATE TABLE notes (id int PRIMARY KEY, issue_id int, user_id int, is_private boolean, body text);
  INSERT INTO projects VALUES (1, 'Harbour', false), (2, 'Orchard', false), (3, 'Commons', true);
  INSERT INTO statuses VALUES (1, false), (2, true)`

export const ISSUE_RULE = `author_id = :id OR project_id IN (:teams) OR project_id IN (
  SELECT id FROM projects WHERE is_public UNION SELECT m.project_id FROM members m WHERE m.user_id = :id)`
export const NOTE_RULE = 'NOT is_private OR user_id = :id'

export const trackerSettings = ({ issues = ISSUE_RULE, notes = NOTE_RULE, top = '', more = '' } = {}) => `
timeout_ms = 30000
${top}
[references]
"issues.project_id" = "projects.id"

[[sources]]
category = "issues"
table = "issues"
id = "id"
number = "seq"
title = "subject"
subtitle = ["project_id.name", "priority"]
fields = ["body", "project_id.name", "priority"]
time = "updated"
filters = ["kind", "priority"]
choices.priority = { minor = 1, urgent = 2 }
link = "/projects/{project_id.name}/issues/{seq}"
inactive = "status_id IN (SELECT id FROM statuses WHERE is_closed)"
${issues ? `visible = """${issues}"""` : ''}

[[sources.children]]
table = "notes"
parent = "issue_id"
fields = ["body"]
${notes ? `visible = "${notes}"` : ''}
${more}`

export async function createTracker(store, rows = '') {
  const db = store === 'sqlite' ? createSqlite('PRAGMA journal_mode = WAL') : await createDatabase()
  await db.sql(`${TABLES}; ${rows}`)
  return { ...db, start: options => startApi({ url: db.url, settings: trackerSettings(options) }) }
}
