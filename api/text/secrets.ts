// Which names stand for a secret.
import { LRUCache } from 'lru-cache'

export const SHOWN_FOR_SECRET = '•••'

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
  readonly #expression: RegExp
  /** The same few names come again in row after row. */
  readonly #verdicts = new LRUCache<string, boolean>({ max: 5000, memoMethod: name => this.#expression.test(name) })

  /** A name is secret if, ignoring case and separators, it ends in one of `endings`. Without them, the default rule holds. */
  constructor(private readonly endings?: string[]) {
    this.#expression = new RegExp(`${this.pattern(String.raw`[^\p{L}\p{N}]`)}$`, 'iu')
  }

  has(name: string): boolean {
    return name.length > 100 ? this.#expression.test(name) : this.#verdicts.memo(name)
  }

  /** A pattern for the end of a secret name, in any letter case, given the one for a separator. */
  pattern(separator: string): string {
    const gap = `${separator}*`
    const alternatives = [
      ...(this.endings ?? BASIC_ENDINGS).map(ending => (ending.match(/[\p{L}\p{N}]/gu) ?? []).join(gap)),
      ...(this.endings ? [] : FURTHER_ENDINGS.map(ending => ending.replaceAll(' ', gap).replaceAll('(', '(?:'))),
    ]
    return alternatives.length > 0 ? `(?:${alternatives.join('|')})${gap}` : '$.'
  }
}
