// Which names stand for a secret.
import { LRUCache } from 'lru-cache'

/** Stands in for a secret. It is a control character, so that no ordinary query matches it. */
export const HIDDEN = '\x7F'
export const SHOWN_FOR_SECRET = '•••'

const BASIC_ENDINGS = ['token', 'secret', 'password', 'apikey', 'privatekey', 'credentials']
/** Patterns, in which a space stands for any separators or none. */
const FURTHER_ENDINGS = [
  'secrets|passwords|credential|cookies?|authori[sz]ation|jwt|connection string',
  'pass (wd|phrase|code)|pwd|(db|smtp|mail|user|admin) pass',
  '(api|private|secret|access|hmac|signing|encryption|master|auth|ssh|licen[cs]e|session) key(s| base)?',
  '(access|refresh|api|auth|bearer) tokens|(recovery|backup) codes?|(seed|recovery) phrase',
  '(password|passwd|token|secret|api key) (hash|digest|salt|value|ciphertext|encrypted|confirmation)',
  'api hash|user session|session string|string session|web hook( (url|uri|link))?',
]
/** These count only as words of their own, since `spin` is no PIN. */
const LAST_WORDS = /(?:^| )(?:pin ?(?:code|number)?|otp|totp|psk|cv[vc])$|^pass$/
/** What may follow a secret name, as in `password1` and `BindPasswordEncrypt`. */
const QUALIFIER = /(?: ?\d+| (?:enc|encrypt|encrypted|hashed|plain|plaintext|raw|old|new|confirm|b64|base64))$/
/** Only its end tells what a name is. */
const LONGEST_NAME = 100

export class SecretNames {
  readonly #expression: RegExp
  /** The same few names come again in row after row. */
  readonly #verdicts = new LRUCache<string, boolean>({ max: 5000, memoMethod: name => this.#isSecret(name) })

  /** A name is secret if, ignoring case and separators, it ends in one of `endings`. Without them, the default rule holds. */
  constructor(readonly endings?: string[]) {
    // The default rule sees a name as words with spaces. With Unicode's classes it would take long to compile.
    this.#expression = new RegExp(`${this.pattern(endings ? String.raw`[^\p{L}\p{N}]` : ' ')}$`, 'iu')
  }

  has(name: string): boolean {
    return this.#verdicts.memo(name.slice(-LONGEST_NAME))
  }

  /** For a name inside a text, where the default rule holds beside the user's own. */
  hasInText(name: string): boolean {
    return this.has(name) || (this.endings !== undefined && DEFAULT_NAMES.has(name))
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

  #isSecret(name: string): boolean {
    if (this.endings) return this.#expression.test(name)
    const words = name
      .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
      .replace(/[^\p{L}\p{N}]+/gu, ' ')
      .trim()
      .toLowerCase()
    return [words, words.replace(QUALIFIER, '')].some(own => this.#expression.test(own) || LAST_WORDS.test(own))
  }
}

const DEFAULT_NAMES = new SecretNames()
