import type { RelationSql } from './relation-sql.ts'
import { allOf } from './sql.ts'

/** SQL for a key. One of several columns goes by a JSON array of their texts, such as `["10248","11"]`. */
export class KeySql {
  /** With commas between them. */
  readonly columns: string
  /** One value to group and join by. */
  readonly value: string
  readonly text: string
  /** Text that sorts the same here and in Node. */
  readonly sortText: string
  readonly isPresent: string
  readonly #names: string[]

  constructor(
    private readonly relation: RelationSql,
    names: string | string[],
  ) {
    this.#names = [names].flat()
    const texts = this.#names.map(name => relation.text(name)).join(', ')
    const isSingle = this.#names.length === 1
    this.columns = relation.columns(this.#names)
    this.text = isSingle ? texts : `(array_to_json(ARRAY[${texts}])::text COLLATE "C")`
    this.value = isSingle ? this.columns : this.text
    this.sortText = this.#names.map(name => relation.sortId(name)).join(' || chr(1) || ')
    this.isPresent = allOf(this.#names.map(name => `${relation.column(name)} IS NOT NULL`))
  }

  /** Changes with the types of its columns. */
  get signature(): string {
    return this.#names.map(name => this.relation.describe(name).signature).join()
  }

  /** `texts` is a parameter with an array of keys. They are compared in the columns' types, so that an index serves. */
  isOneOf(texts: string): string {
    if (this.#names.length === 1) return `${this.columns} = ANY(${texts})`
    const parts = this.#names.map((name, at) => `(wanted::json ->> ${at})::${this.relation.describe(name).typeName}`)
    return `(${this.columns}) IN (SELECT ${parts.join(', ')} FROM unnest(${texts}::text[]) AS wanted)`
  }
}
