// The settings in docs/access.md, as they stand there.
import { SignJWT } from 'jose'
import { expect, test } from 'vitest'
import { startApi } from '../testing/api.ts'
import { createDatabase, realServer } from '../testing/database.ts'
import { exampleIn } from '../testing/docs.ts'

const SECRET = 'a sample secret of thirty-two bytes'
const example = text => exampleIn('docs/access.md', 'toml', text)
const sign = (claims, secret = SECRET) =>
  new SignJWT(claims).setExpirationTime('5m').setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(secret))

/** The titles that a token finds, or else the status. */
async function found(api, q, token) {
  const { status, body } = await api.get(`/api/search?q=${q}`, { headers: { authorization: `Bearer ${await token}` } })
  return status === 200 ? body.results.tickets.map(({ title }) => title).sort() : status
}

test("the first example gives a user their own tickets and their projects', without others' private notes", async () => {
  const db = await createDatabase()
  await db.sql(`CREATE TABLE tickets (id int PRIMARY KEY, subject text, author_id int, project_id int);
    CREATE TABLE members (project_id int, user_id int);
    CREATE TABLE notes (id int PRIMARY KEY, ticket_id int, body text, is_private boolean, user_id int);
    INSERT INTO tickets VALUES (1, 'My printer', 7, 1), (2, 'Our printer', 8, 2), (3, 'Their printer', 8, 3);
    INSERT INTO members VALUES (2, 7);
    INSERT INTO notes VALUES (1, 1, 'toner', true, 8), (2, 2, 'toner', true, 7)`)
  const api = startApi({ url: db.url, settings: example('tickets'), env: { BUTLER_SEARCH_TOKEN_SECRET: SECRET } })
  const token = sign({ sub: '7', search: { user: { id: 7 } } })
  expect(await found(api, 'printer', token)).toEqual(['My printer', 'Our printer'])
  expect(await found(api, 'toner', token)).toEqual(['Our printer'])
})

test.runIf(realServer)("Supabase's HS256 tokens reach its policies, and its API keys are refused", async () => {
  const db = await createDatabase()
  // Roles are the whole server's, so this one stands in for `authenticated`.
  const { role } = await db.createRole()
  const [ann, ben] = ['a', 'b'].map(digit => `00000000-0000-4000-8000-00000000000${digit}`)
  await db.sql(`CREATE SCHEMA auth;
    CREATE FUNCTION auth.uid() RETURNS uuid LANGUAGE sql STABLE
      AS $$ SELECT (nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> 'sub')::uuid $$;
    CREATE TABLE tickets (id int PRIMARY KEY, subject text, owner uuid);
    INSERT INTO tickets VALUES (1, 'Printer of Ann', '${ann}'), (2, 'Printer of Ben', '${ben}');
    ALTER TABLE tickets ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON tickets USING (owner = auth.uid());
    GRANT USAGE ON SCHEMA auth TO ${role}; GRANT SELECT ON tickets TO ${role}`)
  const tokens = example('jwks_url')
    .replace(/^jwks_url.*\n/m, () => example('SUPABASE_JWT_SECRET'))
    .replace('["authenticated"]', `["${role}"]`)
  const settings = `${tokens}\n[[sources]]\ncategory = "tickets"\ntable = "tickets"\nid = "id"\ntitle = "subject"`
  const api = startApi({ url: db.url, settings, env: { SUPABASE_JWT_SECRET: SECRET } })

  const session = { iss: 'https://PROJECT.supabase.co/auth/v1', aud: 'authenticated', role }
  expect(await found(api, 'printer', sign({ ...session, sub: ann }))).toEqual(['Printer of Ann'])
  expect(await found(api, 'printer', sign({ ...session, sub: ben }))).toEqual(['Printer of Ben'])
  expect(await found(api, 'printer', sign({ ...session, sub: ann }, `${SECRET}!`))).toBe(401)
  for (const key of ['anon', 'service_role'])
    expect(await found(api, 'printer', sign({ iss: 'supabase', ref: 'PROJECT', role: key }))).toBe(401)
})
