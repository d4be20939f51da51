import { expect, test } from 'vitest'
import { NOT_SECRET_NAMES, SECRET_NAMES } from '../testing/secret-names.ts'
import { SecretNames } from './secrets.ts'

test('the default rule', () => {
  const secrets = new SecretNames()
  expect([...SECRET_NAMES, ...NOT_SECRET_NAMES].filter(name => secrets.has(name))).toEqual(SECRET_NAMES)
})

test("a list of the user's own replaces it", () => {
  const secrets = new SecretNames(['PIN code'])
  expect(['door.pinCode', 'pin_code_hint', 'token', 'passwd'].filter(name => secrets.has(name))).toEqual([
    'door.pinCode',
  ])
})
