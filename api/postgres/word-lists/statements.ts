// The words of a table, which corrections are drawn from.
import { createHash } from 'node:crypto'
import { SQL_SEPARATOR } from '../../text/words.ts'
import type { Catalog } from '../catalog.ts'
import { type TableDescription, tablesOf } from '../description.ts'
import type { TextSettings } from '../indexes/expressions.ts'
import { WORD_LISTS } from '../indexes/functions.ts'
import { RowTexts } from '../matching/words-sql.ts'
import { literal, qualified } from '../sql.ts'
import { TableSql } from '../table-sql.ts'

const TABLE = qualified(WORD_LISTS)

/** The commonest of each table, which bounds the server's memory. */
const MOST_WORDS = 150_000
const CHARACTERS_PER_ROW = 100_000
/** Without a stored list, the words come from so many of the newest rows. */
const LIVE_ROWS = 20_000

const allSources = (test: string): string => `(SELECT bool_and(${test}) FROM unnest(sources) AS source)`
const OWNS = `(SELECT pg_has_role(relowner, 'USAGE') FROM pg_catalog.pg_class WHERE oid = sources[1])`

/** A role sees a list only if it can read every row that the list was made from. */
export const CREATE_WORD_LISTS = [
  `CREATE TABLE ${TABLE} (name text PRIMARY KEY, sources regclass[] NOT NULL, words text NOT NULL,
  counts integer[] NOT NULL, built_at timestamptz NOT NULL DEFAULT clock_timestamp())`,
  `ALTER TABLE ${TABLE} ENABLE ROW LEVEL SECURITY`,
  `CREATE POLICY readers ON ${TABLE} FOR SELECT
  USING (${allSources(`has_table_privilege(source, 'SELECT') IS TRUE AND NOT row_security_active(source)`)})`,
  `CREATE POLICY owners_add ON ${TABLE} FOR INSERT WITH CHECK (${OWNS})`,
  `CREATE POLICY owners_remove ON ${TABLE} FOR DELETE USING (${OWNS})`,
  `GRANT SELECT, INSERT, DELETE ON ${TABLE} TO PUBLIC`,
]

export class WordListSql {
  /** Changes with anything that decides which words may be shown. */
  readonly name: string
  readonly #table: TableSql

  constructor(
    readonly description: TableDescription,
    catalog: Catalog,
    settings: TextSettings,
  ) {
    const options = { ...settings, indexed: false }
    this.#table = new TableSql({ ...description, returning: [] }, catalog, options)
    const { table, title, fields, meta, children, where } = description
    this.name = createHash('sha256')
      .update(JSON.stringify([table, title, fields, meta, children, where, settings.secrets.names.pattern]))
      .digest('hex')
      .slice(0, 24)
  }

  live(): string {
    const list = this.#list(`ORDER BY ${this.#table.order} LIMIT ${LIVE_ROWS}`)
    return `SELECT words, array_to_string(counts, ' ') AS counts FROM (${list}) AS list`
  }

  /** Replaces this list, and any other of its table that is not to be `kept`. */
  store(kept: string[]): string {
    const sources = tablesOf(this.#table.description).map(table => literal(qualified(table)))
    const others = kept.filter(name => name !== this.name).map(literal)
    return `DELETE FROM ${TABLE} WHERE sources[1] = ${sources[0]}::regclass AND name <> ALL(ARRAY[${others.join(', ')}]::text[]);
INSERT INTO ${TABLE} (name, sources, words, counts)
SELECT '${this.name}', ARRAY[${sources.join(', ')}]::regclass[], words, counts FROM (${this.#list('')}) AS list`
  }

  /** Splitting at spaces is far quicker than by a pattern, so the pattern sees each token only once. */
  #list(limit: string): string {
    const { beyondAscii, fold } = this.#table.catalog.encoding
    const texts = new RowTexts(this.#table)
    const { joins, texts: children } = texts.joinedChildren()
    return `
      SELECT coalesce(string_agg(word || chr(10), '' ORDER BY word), '') AS words,
        coalesce(array_agg(least(times, 2e9)::int ORDER BY word), '{}') AS counts
      FROM (
        SELECT word COLLATE "C", sum(times) AS times FROM (
          SELECT token, count(*) AS times FROM (
            SELECT unnest(string_to_array(lower(left(content, ${CHARACTERS_PER_ROW})), ' ')) AS token
            FROM (SELECT ${texts.whole(children)} AS content FROM ${this.#table.row.from()} ${joins} ${limit}) AS rows
          ) AS tokens GROUP BY 1
        ) AS counted, regexp_split_to_table(
          CASE WHEN ${beyondAscii('token')} THEN ${fold('token')} ELSE token END COLLATE "C", ${literal(SQL_SEPARATOR)}) AS word
        WHERE length(word) BETWEEN 1 AND 30 AND word !~ '[0-9]'
        GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ${MOST_WORDS}
      ) AS commonest`
  }
}
