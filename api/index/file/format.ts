// What an index file holds. Any change here, or in how text/ folds, splits or stems, takes a new version.
import { BETWEEN_FIELDS, type Zone } from '../../text/document.ts'

export const FORMAT_VERSION = 5

/**
 * Docs are numbered in the order of results, oldest lowest, so that a lookup can stop at a page. New ones go at either
 * end. One that belongs in between is a stray, and gets a number below `FIRST_IN_ORDER`.
 */
export const FIRST_IN_ORDER = 2 ** 24
export const MIDDLE_DOC = 2 ** 30
export const LAST_DOC = 2 ** 40

/** A `generation` counts the writes since the build. It tells a reader what has changed under it. */
export const SCHEMA = `
  CREATE TABLE state (generation, mark, as_of, language, row_count, title_length, rest_length, word_count, new_strays);
  CREATE TABLE docs (doc INTEGER PRIMARY KEY, id TEXT, sort_id TEXT, time REAL, owner, filter_keys, message, title_length, rest_length, generation);
  CREATE INDEX changed_docs ON docs (generation) WHERE generation > 0;
  CREATE TABLE texts (doc INTEGER PRIMARY KEY, title, body, meta, printed, stored_title, stored_rest, id);
  CREATE VIRTUAL TABLE terms USING fts5(text, content='', columnsize=0, tokenize='ascii');
  CREATE TABLE superseded (doc INTEGER PRIMARY KEY, id TEXT UNIQUE, doc_terms);
  CREATE VIRTUAL TABLE instances USING fts5vocab(terms, instance);
  CREATE TABLE words (zone TEXT, token TEXT, count, generation, stem TEXT, other_stem TEXT, PRIMARY KEY (zone, token)) WITHOUT ROWID;
  CREATE INDEX changed_words ON words (generation) WHERE generation > 0;
  CREATE TABLE ledger (part, bucket, key TEXT, count, stamp, PRIMARY KEY (part, bucket, key)) WITHOUT ROWID;
  CREATE TABLE buckets (part, bucket, sum, PRIMARY KEY (part, bucket)) WITHOUT ROWID;
  CREATE TABLE parts (part INTEGER PRIMARY KEY, count);`

/** These are made sooner from a full table than row by row. */
export const INDEXES = `
  CREATE INDEX docs_by_id ON docs (id);
  CREATE INDEX words_by_stem ON words (stem) WHERE stem IS NOT NULL;
  CREATE INDEX words_by_other_stem ON words (other_stem) WHERE other_stem IS NOT NULL;`

/** Stands for any token that is too long to be a word. */
export const LONG_TOKEN = ''
/** In the list of words, `LONG_TOKEN` and the traces come before this, and all real words after it. */
export const BEFORE_WORDS = '!'
const ZONE_LETTERS: Record<Zone, string> = {
  title: 't',
  body: 'b',
  meta: 'm',
  printed: 'p',
  storedTitle: 'u',
  storedRest: 'v',
}

/** The driver would cut a text at `BETWEEN_FIELDS`, which is NUL. A capital letter can stand in, as texts are in lower case. */
const STORED_BETWEEN_FIELDS = 'N'

export function toStored(text: string): string {
  return text.replaceAll(BETWEEN_FIELDS, STORED_BETWEEN_FIELDS)
}

export function fromStored(text: string): string {
  return text.replaceAll(STORED_BETWEEN_FIELDS, BETWEEN_FIELDS)
}

/** A term starts with its zone's letter, so that a lookup in titles never reads through the bodies' matches. */
export function termOf(zone: Zone, token: string): string {
  return ZONE_LETTERS[zone] + token
}

/**
 * A trace stands for up to three characters in a row. The list of words has those of the long tokens in their stead, and
 * so tells which pieces cannot be in any. Without that, every search would have to read every doc that has such a token.
 */
export function tracesOf(text: string): string[] {
  const hashes = new Set<number>()
  for (let start = 0; start < text.length; start++) {
    for (let at = start, sum = 0; at < Math.min(start + 3, text.length); at++) {
      sum = sum * 131 + text.charCodeAt(at)
      hashes.add(Math.imul(sum, 0x9e3779b1) >>> 16)
    }
  }
  return Array.from(hashes, hash => ` ${hash}`)
}

/** Finds the titles or fields whose name has this key, and those that have its characters in another order. */
export function nameTerm(zone: Zone, key: string): string {
  let sum = 0
  for (let at = 0; at < key.length; at++) sum += Math.imul(key.charCodeAt(at) ** 2, 0x9e3779b1) >>> 8
  return `n${termOf(zone, sum.toString(36))}`
}

export function idTerm(key: string): string {
  return `i${key}`
}

/** Finds the docs whose filter has this key, and those whose key starts with the same long text. */
export function filterTerm(name: string, key: string): string {
  return `f${Buffer.from(`${name} ${key}`).toString('hex', 0, 200)}`
}

/** Finds the title that equals a query. */
export function wholeTitleTerm(title: string): string {
  return `e${title.length}x${title
    .slice(0, 40)
    .replace(/[^a-z\d]/g, '')
    .slice(0, 12)}`
}

/** How many characters a joint has of the word before it, and of the one after. */
export const JOINT = { before: 2, after: 3 }

/**
 * A joint is where two folded words meet: `such common` has `chcom`. Common words seldom stand side by side, and a
 * joint finds where they do, even if the query has only the end of one and the start of the other.
 */
export function jointTerm(zone: Zone, before: string, after: string): string {
  return `j${ZONE_LETTERS[zone]}${before.slice(-JOINT.before)}${after.slice(0, JOINT.after)}`
}
