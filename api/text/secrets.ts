// Which names stand for a secret. The pattern means the same to JavaScript and to PostgreSQL.

export const SHOWN_FOR_SECRET = '•••'

const SEPARATORS = '[^[:alnum:]]*'
const BASIC_ENDINGS = ['token', 'secret', 'password', 'apikey', 'privatekey', 'credentials']
/** Patterns, in which a space stands for any separators or none. */
const FURTHER_ENDINGS = [
  'secrets|passwords|credential|cookies?|authori[sz]ation|jwt|connection string',
  'pass (wd|phrase|code)|pwd|(db|smtp|mail|user|admin) pass',
  '(api|private|secret|access|hmac|signing|encryption|master|auth|ssh|licen[cs]e) key(s| base)?',
  '(access|refresh|api|auth|bearer) tokens|(recovery|backup) codes?',
  '(password|passwd|token|secret|api key) (hash|digest|salt|value|ciphertext|encrypted|confirmation)',
]

export class SecretNames {
  /** To be matched in any letter case. */
  readonly pattern: string
  readonly #expression: RegExp

  /** A name is secret if, ignoring case and separators, it ends in one of `endings`. Without them, the default rule holds. */
  constructor(endings?: string[]) {
    const alternatives = [
      ...(endings ?? BASIC_ENDINGS).map(ending => (ending.match(/[\p{L}\p{N}]/gu) ?? []).join(SEPARATORS)),
      ...(endings ? [] : FURTHER_ENDINGS.map(ending => ending.replaceAll(' ', SEPARATORS))),
    ]
    this.pattern = alternatives.length > 0 ? `(${alternatives.join('|')})${SEPARATORS}$` : '$.'
    this.#expression = new RegExp(this.pattern.replaceAll('[:alnum:]', String.raw`\p{L}\p{N}`), 'iu')
  }

  has(name: string): boolean {
    return this.#expression.test(name)
  }
}
