// A database with children, a parent, tenants and conversations, and its rows as the reference sees them.
import { CHATS } from '../layouts.ts'
import { SYNONYMS } from './ordinary.ts'
import { referenceRow } from './rows.ts'

export const TABLES = `
  CREATE TABLE makers (id int PRIMARY KEY, name text);
  INSERT INTO makers VALUES (0, 'Müller'), (1, 'Walnut Sofas'), (2, 'KX-4410'), (3, NULL);
  CREATE TABLE things (
    id int PRIMARY KEY, tenant int, maker int REFERENCES makers, title text, body text, data jsonb, tags text[], at timestamptz);
  CREATE TABLE notes (thing int, note text);
  CREATE VIEW things_view AS SELECT things.*, makers.name AS maker_name FROM things LEFT JOIN makers ON makers.id = maker;
  CREATE SCHEMA general;
  CREATE TABLE general.state (key text, value jsonb, updated_at timestamptz);
  CREATE TABLE general.sessions (id int PRIMARY KEY, prompt text, result text, started_at timestamptz);
  ${CHATS}
  INSERT INTO dashboard_conversations (butler_name, title) SELECT 'general', n FROM generate_series(0, 8) n;`

/** `relation` is `things` or `things_view`. A view has no foreign key for a path to follow, and so joins by itself. */
export const settingsFor = relation => `
  timeout_ms = 30000
  synonyms = ${JSON.stringify(SYNONYMS)}
  [[sources]]
  category = "things"
  table = "${relation}"
  id = "id"
  title = "title"
  fields = ["body", "data", "${relation === 'things' ? 'maker.name' : 'maker_name'}"]
  meta = ["tags"]
  time = "at"
  filters = ["tenant"]
  [[sources.children]]
  table = "notes"
  parent = "thing"
  fields = ["note"]`

/** Each row becomes a thing and a session, and each of its notes a chat message too. */
export function store(client, rows) {
  return client.query(
    `WITH given AS (
      SELECT * FROM json_to_recordset($1)
        AS r(id int, tenant int, maker int, title text, body text, data jsonb, tags text[], notes text[], at timestamptz)),
    things AS (INSERT INTO things SELECT id, tenant, maker, title, body, data, tags, at FROM given),
    notes AS (INSERT INTO notes SELECT id, unnest(notes) FROM given),
    sessions AS (INSERT INTO general.sessions SELECT id, title, body, at FROM given)
    INSERT INTO dashboard_messages (conversation_id, content)
      SELECT chat.id, unnest(notes) FROM given JOIN dashboard_conversations chat ON chat.title = (given.id % 9)::text`,
    [JSON.stringify(rows)],
  )
}

/** All that is committed. */
export async function read(db, relation) {
  const things = await db.sql(`
    SELECT own.id, tenant, title, body, data::text, tags, at, makers.name, ARRAY(SELECT note FROM notes WHERE thing = own.id) AS notes
    FROM ${relation} own LEFT JOIN makers ON makers.id = maker`)
  const sessions = await db.sql('SELECT id, prompt, result, started_at AS at FROM general.sessions')
  const chats = await db.sql('SELECT conversation_id AS session, content AS text FROM dashboard_messages')
  return {
    things: things.map(({ id, tenant, title, body, data, tags, at, name, notes }) => ({
      ...referenceRow({
        id,
        at: at && at.getTime(),
        title,
        body: [body, name, ...notes],
        json: [data],
        tags: tags ?? [],
      }),
      tenant,
    })),
    sessions: sessions.map(({ id, prompt, result, at }) =>
      referenceRow({ id, at: at && at.getTime(), title: prompt, body: [result], isProse: true }),
    ),
    messages: sessions
      .flatMap(({ id, prompt, result }) => [prompt, result].map(text => ({ session: id, text: text ?? '' })))
      .concat(chats),
  }
}
