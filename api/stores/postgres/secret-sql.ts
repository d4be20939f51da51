import type { SecretNames } from '../../text/secrets.ts'
import { UNKNOWN_TEXT } from './patterns.ts'
import type { ValueSql } from './relation-sql.ts'
import { anyOf, type Parameters } from './sql.ts'

/** The separators of a secret name that are the same in every locale, and cannot end a JSON string. */
const SEPARATOR = String.raw`[ !#-/:-@\[\]-\`{-~]`
const JSON_SCALAR = String.raw`"(?:[^"\\]|\\.)*"|[-+.\w]+`

/**
 * Keeps secret values from the query's patterns, since the time that a search takes would otherwise tell of them.
 * It may leave out too little only by making the row a candidate. What is hidden from the caller is text/json.ts's job.
 */
export class SecretSql {
  readonly #ending: string
  readonly #bound = new Map<string, string>()

  constructor(
    secrets: SecretNames,
    private readonly parameters: Parameters,
  ) {
    this.#ending = secrets.pattern(SEPARATOR)
  }

  mayHoldOne({ text, name }: ValueSql): string {
    return anyOf([`${text} ~* ${this.#bind(`${this.#ending}"\\s*:`)}`, ...(name ? [this.#isSecret(name)] : [])])
  }

  without({ text, format, name, isRawJson }: ValueSql): string {
    const member = `${this.#ending}"\\s*:\\s*`
    const cases = [
      ...(name ? [`WHEN ${this.#isSecret(name)} THEN NULL`] : []),
      ...(isRawJson ? [`WHEN ${text} ~ ${this.#bind(String.raw`\\[u/]`)} THEN ${UNKNOWN_TEXT}`] : []),
    ]
    if (format === 'text') return cases.length > 0 ? `CASE ${cases.join(' ')} ELSE ${text} END` : text
    return `(SELECT CASE ${cases.join(' ')} WHEN json !~* ${this.#bind(member)} THEN json WHEN json ~* ${this.#bind(`${member}[[{]`)} THEN ${UNKNOWN_TEXT}
      ELSE regexp_replace(json, ${this.#bind(`(${member})(?:${JSON_SCALAR})`)}, E'\\\\1', 'gi') END FROM (SELECT ${text} OFFSET 0) AS once(json))`
  }

  #isSecret(name: string): string {
    return `${name} ~* ${this.#bind(`${this.#ending}$`)}`
  }

  #bind(pattern: string): string {
    const place = this.#bound.get(pattern) ?? this.parameters.add(pattern, 'text')
    this.#bound.set(pattern, place)
    return place
  }
}
