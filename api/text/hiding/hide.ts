// Takes secrets out of text. Every value of every store passes here before it is indexed, matched, shown or embedded.
import { firstIndexWhere } from '../binary-search.ts'
import { HIDDEN, type SecretNames } from '../secrets.ts'
import { secretsInConfig } from './config-lines.ts'
import { type JsonRules, secretsInJson } from './json-members.ts'
import { secretsByShape } from './shapes.ts'
import { replaceSpans, type Span } from './spans.ts'

const START_OF_JSON = /[{[]\s*"|^\s*"/g
/** Most short values have none of these, and every kind of secret has one. */
const SIGN_OF_SECRET = /[:=_"-]|eyJ|Bearer|A[KS]IA|AIza|SG\.|ya29/

/** The text with `HIDDEN` in place of each secret. All around a secret stays as it is. */
export function hideSecrets(text: string, names: SecretNames): string {
  if (!SIGN_OF_SECRET.test(text)) return text
  const isSecret = (name: string): boolean => names.hasInText(name)
  const json = embeddedJson(text, names)
  // Inside JSON, those have been looked for in each string, with its escapes undone.
  const isOutsideJson = ({ start }: Span): boolean =>
    (json[firstIndexWhere(json.length, at => (json[at] as Span).end > start)]?.start ?? start) >= start
  const others = [...secretsInConfig(text, isSecret), ...secretsByShape(text, isSecret)].filter(isOutsideJson)
  return replaceSpans(text, [...json.flatMap(({ spans }) => spans), ...others])
}

/** For a value that is JSON by its type. A bare `HIDDEN` takes the place of a secret member's value. */
export function hideSecretsInJson(json: string, names: SecretNames): string {
  const rules = { isSecret: (name: string) => names.has(name), standIn: HIDDEN, ...forStrings(names) }
  return replaceSpans(json, secretsInJson(json, 0, rules).spans)
}

/** Each stretch of the text that is JSON, with its secrets. */
function embeddedJson(text: string, names: SecretNames): (Span & { spans: Span[] })[] {
  const rules = { isSecret: (name: string) => names.hasInText(name), standIn: `"${HIDDEN}"`, ...forStrings(names) }
  const found = []
  for (let from = 0; ;) {
    START_OF_JSON.lastIndex = from
    const start = START_OF_JSON.exec(text)?.index
    if (start === undefined) return found
    const { spans, end } = secretsInJson(text, start, rules)
    found.push({ start, end, spans })
    from = Math.max(end, start + 1)
  }
}

function forStrings(names: SecretNames): Pick<JsonRules, 'hideInString'> {
  return { hideInString: text => hideSecrets(text, names) }
}
