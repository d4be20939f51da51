// The functions that the indexes are made of. They run inside the application's own INSERT, so they must not fail:
// they call nothing but pg_catalog, and give up on a row that is too large. terms.ts has to agree with them.
// A released function never changes, since indexes hold its results. A change takes a new name.
import { beyondAscii, foldedWordsSql } from '../fold-sql.ts'
import { jsonAsJsonb, unescaped, withoutSecrets } from '../json-sql.ts'
import { forStemming, MOST_REPEATS } from '../matching/stems-sql.ts'

export const SCHEMA = 'butler_search'
export const WORD_LISTS = { schema: SCHEMA, name: 'word_lists_v1' }
export const TERMS = `${SCHEMA}.terms_v1`
export const STEMS = `${SCHEMA}.stems_v1`
export const TEXT_OF = `${SCHEMA}.text_of_v1`
export const SHOWN_TEXT_OF = `${SCHEMA}.shown_text_of_v1`
export const FOLDED_WORDS = `${SCHEMA}.folded_words_v1`
export const WITHOUT_SECRETS = `${SCHEMA}.without_secrets_v1`

/**
 * A gram starts at each character but a space. Its bytes: four, or two letters on each side of a space, or a word's last
 * letter and the space; beyond ASCII, enough for two Chinese characters.
 */
export const GRAM_BYTES = { usual: 4, acrossWords: 5, wordEnd: 2, beyondAscii: 6 }
/** A row's time is listed in buckets of 2 to the power of each of these, in seconds: from minutes to four years. */
export const BUCKET_POWERS = [9, 12, 15, 18, 21, 24, 27]
/** The one term of a row that is too large to list. Every search tries such rows. */
export const UNLISTED = 'x'
export const MAX_BYTES = 1_000_000
/** So many terms of up to 13 bytes stay under a tsvector's 1 MB. */
const MAX_TERMS = 70_000

/** Left to itself, PL/pgSQL would plan each statement again for each row. */
const OPTIONS =
  'LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp SET plan_cache_mode = force_generic_plan'

/** The grams of some bytes, in hex. The last two bytes are only there to be looked ahead to. */
const grams = (mark: string, bytes: string, condition = ''): string => `ARRAY(
      SELECT ${mark && `'${mark}' || `}encode(substring(${bytes}, at + 1, CASE
        WHEN wide AND get_byte(${bytes}, at) > 127 THEN ${GRAM_BYTES.beyondAscii}
        WHEN get_byte(${bytes}, at + 1) = 32 THEN ${GRAM_BYTES.wordEnd}
        WHEN get_byte(${bytes}, at + 2) = 32 THEN ${GRAM_BYTES.acrossWords} ELSE ${GRAM_BYTES.usual} END), 'hex')
      FROM (SELECT generate_series(0, length(${bytes}) - 3)) AS place(at)
      WHERE get_byte(${bytes}, at) <> 32 AND NOT (wide AND get_byte(${bytes}, at) >> 6 = 2)${condition})`

/** Wherever a word may start: not after a-z or 0-9. */
const AT_WORD_START = `
        AND (at = 0 OR get_byte(head, greatest(at - 1, 0)) NOT BETWEEN 97 AND 122
          AND get_byte(head, greatest(at - 1, 0)) NOT BETWEEN 48 AND 57)`

const asJsonb = (json: string): string => `IF pg_typeof(given) = 'json'::regtype THEN
    ${json} := ${jsonAsJsonb('given')};
  ELSE
    ${json} := to_jsonb(given);
  END IF;`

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
  heading text COLLATE "default";
  content text COLLATE "default";
  wide boolean;
  head bytea;
  rest bytea;
  terms text[];
BEGIN
  IF octet_length(title) > ${MAX_BYTES} OR octet_length(body) > ${MAX_BYTES} THEN
    terms := '{${UNLISTED}}';
  ELSE
    heading := lower(coalesce(title, '') COLLATE "default");
    content := lower(coalesce(body, '') COLLATE "default");
    IF ranked THEN terms := ARRAY['q' || left(encode(sha256(convert_to(heading, 'UTF8')), 'hex'), 8)]; END IF;
    wide := ${beyondAscii('heading')} OR ${beyondAscii('content')};
    IF wide THEN
      heading := heading || ${foldedWordsSql('heading')};
      content := content || ${foldedWordsSql('content')};
    END IF;
    head := convert_to(heading || '  ', 'UTF8');
    rest := convert_to(content || '  ', 'UTF8');
    terms := terms || ${grams('', 'rest')} || ${grams('t', 'head')};
    IF ranked THEN terms := terms || ${grams('w', 'head', AT_WORD_START)}; END IF;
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
    name: STEMS,
    parameters: 'configuration regconfig, body text',
    // Each stem with how often it occurs, so that BM25 needs no more than the index.
    definition: `RETURNS tsvector ${OPTIONS} STRICT SET client_min_messages = warning COST 10000 AS $$
BEGIN
  RETURN array_to_tsvector(ARRAY(
    SELECT lexeme || ' ' || least(cardinality(positions), ${MOST_REPEATS})
    FROM unnest(to_tsvector(configuration, ${forStemming('body', foldedWordsSql)}))));
EXCEPTION WHEN others THEN
  RETURN '';
END $$`,
  },
  {
    name: TEXT_OF,
    parameters: 'given anyelement',
    definition: `RETURNS text ${OPTIONS} STRICT AS $$
DECLARE
  printed text;
BEGIN
  ${asJsonb('printed')}
  IF octet_length(printed) <= ${MAX_BYTES} AND strpos(printed, chr(92)) > 0 THEN
    printed := printed || ' ' || ${unescaped('printed')};
  END IF;
  RETURN left(printed, ${MAX_BYTES + 1});
EXCEPTION WHEN others THEN
  RETURN repeat(' ', ${MAX_BYTES + 1});
END $$`,
  },
  {
    name: SHOWN_TEXT_OF,
    parameters: 'given anyelement, pattern text, secret_path jsonpath',
    definition: `RETURNS text ${OPTIONS} STRICT AS $$
DECLARE
  document jsonb;
  printed text;
BEGIN
  ${asJsonb('document')}
  printed := document;
  IF document @? secret_path THEN
    IF octet_length(printed) > ${MAX_BYTES} THEN RETURN NULL; END IF;
    printed := ${withoutSecrets('document', 'pattern')};
  END IF;
  IF strpos(printed, chr(92)) > 0 THEN printed := ${unescaped('printed')}; END IF;
  RETURN left(printed, ${MAX_BYTES});
EXCEPTION WHEN others THEN
  RETURN NULL;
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
