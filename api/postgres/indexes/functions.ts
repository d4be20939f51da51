// The functions that the indexes are made of. They run inside the application's own INSERT, so they must not fail:
// they call nothing but pg_catalog, and give up on a row that is too large. terms.ts has to agree with them.
// A released function never changes, since indexes hold its results. A change takes a new name.
import { foldedWordsSql } from '../fold.ts'
import { jsonAsJsonb, unescaped, withoutSecrets } from '../json-sql.ts'

export const SCHEMA = 'butler_search'
export const TERMS = `${SCHEMA}.terms_v1`
export const TEXT_OF = `${SCHEMA}.text_of_v1`
export const FOLDED_WORDS = `${SCHEMA}.folded_words_v1`
export const WITHOUT_SECRETS = `${SCHEMA}.without_secrets_v1`

export const GRAM_BYTES = 4
/** A row's time is listed in buckets of 2 to the power of each of these, in seconds: from minutes to four years. */
export const BUCKET_POWERS = [9, 12, 15, 18, 21, 24, 27]
/** The one term of a row that is too large to list. Every search tries such rows. */
export const UNLISTED = 'x'
export const MAX_BYTES = 1_000_000
/** So many terms of nine bytes stay under a tsvector's 1 MB. */
const MAX_TERMS = 100_000

const OPTIONS = 'LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp'

/** The grams of some bytes, in hex. No query starts with a space, so no gram need. */
const grams = (mark: string, bytes: string, condition = ''): string => `ARRAY(
      SELECT ${mark && `'${mark}' || `}encode(substring(${bytes}, at, ${GRAM_BYTES}), 'hex')
      FROM (SELECT generate_series(1, length(${bytes}))) AS place(at) WHERE get_byte(${bytes}, at - 1) <> 32${condition})`

/** Wherever a word may start: not inside a character, nor after a-z or 0-9. */
const AT_WORD_START = `
        AND get_byte(head, at - 1) NOT BETWEEN 128 AND 191 AND (at = 1
          OR get_byte(head, greatest(at - 2, 0)) NOT BETWEEN 97 AND 122
          AND get_byte(head, greatest(at - 2, 0)) NOT BETWEEN 48 AND 57)`

export interface IndexFunction {
  name: string
  parameters: string
  definition: string
}

export const FUNCTIONS: IndexFunction[] = [
  {
    name: TERMS,
    parameters: 'title text, ranked boolean, body text, epoch double precision',
    // The cost keeps the planner from ever preferring to call it.
    definition: `RETURNS tsvector ${OPTIONS} COST 10000 AS $$
DECLARE
  head bytea;
  rest bytea;
  whole text COLLATE "default";
  terms text[];
BEGIN
  IF octet_length(title) > ${MAX_BYTES} OR octet_length(body) > ${MAX_BYTES} THEN
    terms := '{${UNLISTED}}';
  ELSE
    head := convert_to(lower(title COLLATE "default"), 'UTF8');
    rest := convert_to(lower(body COLLATE "default"), 'UTF8');
    whole := concat_ws(' ', title, body);
    IF octet_length(whole) > length(whole) THEN
      rest := coalesce(rest, '') || convert_to(coalesce(' ' || ${foldedWordsSql('whole')}, ''), 'UTF8');
    END IF;
    terms := ${grams('', 'rest')} || ${grams('t', 'head')};
    IF ranked AND head IS NOT NULL THEN
      terms := terms || ('q' || left(encode(sha256(head), 'hex'), 8)) || ${grams('w', 'head', AT_WORD_START)};
    END IF;
  END IF;
  IF cardinality(terms) > ${MAX_TERMS} THEN
    terms := ARRAY(SELECT DISTINCT unnest(terms));
    IF cardinality(terms) > ${MAX_TERMS} THEN terms := '{${UNLISTED}}'; END IF;
  END IF;
  IF abs(epoch) < 1e15 THEN
    terms := terms || ARRAY(
      SELECT 'p' || power || '_' || (floor(epoch)::bigint >> power) FROM unnest('{${BUCKET_POWERS}}'::int[]) AS power);
  END IF;
  RETURN array_to_tsvector(terms);
END $$`,
  },
  {
    name: TEXT_OF,
    parameters: 'value anyelement',
    definition: `RETURNS text ${OPTIONS} STRICT AS $$
DECLARE
  printed text;
BEGIN
  IF pg_typeof(value) = 'json'::regtype THEN
    printed := ${jsonAsJsonb('value')}::text;
  ELSE
    printed := to_jsonb(value)::text;
  END IF;
  IF octet_length(printed) <= ${MAX_BYTES} AND strpos(printed, chr(92)) > 0 THEN
    printed := printed || ' ' || ${unescaped('printed')};
  END IF;
  RETURN left(printed, ${MAX_BYTES + 1});
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
  RETURN repeat(' ', ${MAX_BYTES + 1});
END $$`,
  },
  // These two are for search alone: a call costs a statement nothing until a row needs it.
  {
    name: FOLDED_WORDS,
    parameters: 'content text',
    definition: `RETURNS text ${OPTIONS} STRICT AS $$ BEGIN RETURN ${foldedWordsSql('content')}; END $$`,
  },
  {
    name: WITHOUT_SECRETS,
    parameters: 'document jsonb, pattern text',
    definition: `RETURNS text ${OPTIONS} STRICT AS $$ BEGIN RETURN ${withoutSecrets('document', 'pattern')}; END $$`,
  },
]
