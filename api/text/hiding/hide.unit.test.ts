import fc from 'fast-check'
import { expect, test } from 'vitest'
import { forDisplay } from '../json.ts'
import { SecretNames } from '../secrets.ts'
import { hideSecrets, hideSecretsInJson } from './hide.ts'

const names = new SecretNames()
const shown = (text, own = names) => forDisplay(hideSecrets(text, own))

/** Each has its secret between « and ». */
const WITH_SECRETS = [
  '{"user": "bob", "password": "«hunter2»"}',
  'my config is {"db": {"password":"«a \\" b»", "port": 5432}} and it fails',
  String.raw`{"result": "{\"api_key\": \"«hunter2»\", \"n\": 1}"}`,
  String.raw`curl -d "{\"token\":\"«hunter2»\",\"to\":\"bob\"}" example.com`,
  `{'api_key': '«hunter 2»', 'model': 'large'}`,
  `connect({ apiKey: '«hunter2»', retries: 3 })`,
  `password = "«correct horse»" # since May`,
  '[{"name": "Accept", "value": "text/html"}, {"name": "Authorization", "value": "«Bearer hunter2»"}]',
  '{"value": "«hunter2»", "enabled": true, "header": "X-Api-Key"}',
  `[{'name': 'DB_PASSWORD', 'value': '«hunter2»'}, {'name': 'HOST', 'value': 'db'}]`,
  'model: large\napi_key: «hunter2»\nretries: 3',
  'user: bob\r\npassword: «correct horse battery»\r\n',
  'host: db\ncredentials:«\n  user: bob\n  code: 1234»\nport: 5432',
  'private_key: «|\n  abc\n  def»\nname: deploy',
  'env:\n  - name: DB_PASSWORD\n    value: «hunter2»\n  - name: HOST\n    value: db',
  'Use this:\n```yaml\nuser: bob\npassword: «correct horse»\n```\nThanks',
  'Here you go\npassword: «hunter2»\nBye',
  '# Local\nexport HOST=db\nexport DB_PASSWORD=«a&b;c d»',
  'run it with --password=«hunter2» and wait',
  'Server=db;Password=«hunter2»;Timeout=3',
  'see postgres://u:«PASSWORD»@h/db?sslmode=require',
  'redis://:«p@ss»@cache:6379 and mysql://root:«a/b»@db',
  'https://example.com/feed?page=2&access_token=«hunter2»&q=sofa',
  'curl -H "Authorization: Bearer «hunter2»" example.com',
  'it sent authorization: Basic «Ym9iOmh1bnRlcg==» twice',
  '-----BEGIN RSA PRIVATE KEY-----\n«MIIEow\nIBAAKC»\n-----END RSA PRIVATE KEY----- is the key',
  '-----BEGIN PRIVATE KEY-----\n«MIIEvQIBADANBgkqhkiG9w0B\n»was cut off',
  'the token «eyJhbGciOi.eyJzdWIiOiIx.c2lnbmF0dXJl» has expired',
  'use «sk_live_sample123», «ghp_sample123», «xoxb-1234-sample» or «AKIASAMPLE0123456789».',
  'post to https://hooks.slack.com/services/«T0/B0/sample» daily',
]

const WITHOUT = [
  'password: see the wiki',
  'Hello,\nuser: bob\npassword: see the wiki\nRegards',
  'I forgot my password: what now?',
  'interface Login {\n  token: string\n  secret: Secret;\n}',
  'token: string\nuser: User',
  'def login():\n    token = read_token()\n    if token == other: pass',
  'the bearer of bad news',
  'f47ac10b-58cc-4372-a567-0e02b2c3d479 in 47a0a93f9b18b368aa62cba7b3f2fc44d34ec80d',
  '{"pinned": true, "spin": 3, "session_id": "s1", "commit_hash": "abc", "max_tokens": 5}',
  'https://example.com:8080/@bob and https://example.com/?page=2',
  'A key starts with -----BEGIN PRIVATE KEY----- and then goes on.',
  'ASIAN food, and sk-learn',
]

test.each(WITH_SECRETS)('only the secret is hidden: %j', marked => {
  const text = marked.replace(/[«»]/g, '')
  expect(shown(text)).toBe(marked.replace(/«[^»]*»/g, '•••'))
  expect(shown(text, new SecretNames([]))).toBe(shown(text))
})

test.each(WITHOUT)('nothing is hidden: %j', text => expect(shown(text)).toBe(text))

test('a secret stays hidden inside any number of JSON strings, and the JSON stays valid', () => {
  fc.assert(
    fc.property(fc.constantFrom(...WITH_SECRETS), fc.integer({ min: 1, max: 4 }), (marked, depth) => {
      const wrapped = text => Array.from({ length: depth }).reduce(inner => JSON.stringify({ note: inner }), text)
      const text = marked.replace(/[«»]/g, '')
      expect(forDisplay(hideSecretsInJson(wrapped(text), names))).toBe(wrapped(shown(text)))
      expect(shown(wrapped(text))).toBe(wrapped(shown(text)))
    }),
    { seed: 1, numRuns: 300 },
  )
})

test("a JSON column goes by the user's names alone", () => {
  const json = '{"token": [1], "door code": {"a": 2}, "n": 3}'
  expect(forDisplay(hideSecretsInJson(json, new SecretNames(['door code'])))).toBe(
    '{"token": [1], "door code": •••, "n": 3}',
  )
})
