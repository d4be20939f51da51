// Whether a policy or a view can show other rows with no commit, as one with `now()` can.
//
// It reads their stored trees, since pg_get_expr would wait for locks. Whatever it does not know counts as able to.
const KNOWN_NODES = `VAR CONST OPEXPR BOOLEXPR FUNCEXPR RELABELTYPE COERCEVIAIO NULLTEST BOOLEANTEST SCALARARRAYOPEXPR
  ARRAYEXPR NULLIFEXPR DISTINCTEXPR COALESCEEXPR CASEEXPR CASEWHEN`.replace(/\s+/g, '|')
/** `current_user` and its kin, whose type is `name`. */
const USER_NAME = 'SQLVALUEFUNCTION :op [0-9]+ :type 19 '
/** A cast from text to a time would read `now` as the time. These are bool, the integers, text, json, uuid and jsonb. */
const TIMELESS_TYPES = '16|20|21|23|25|114|2950|3802'

/** For the table `c` of pg_class. A caller's role and settings are part of what their rows are remembered by, so policies may read those. */
export const HAS_VOLATILE_POLICY = `
  c.relrowsecurity AND EXISTS (
    SELECT FROM pg_catalog.pg_policy, CAST(polqual AS text) AS tree WHERE polrelid = c.oid AND polcmd IN ('r', '*') AND (
      tree ~ '[{](?!(${KNOWN_NODES}) |${USER_NAME})'
      OR tree ~ ':resulttype (?!(${TIMELESS_TYPES}) )[0-9]+ :resultcollid'
      OR EXISTS (
        SELECT FROM regexp_matches(tree, 'funcid ([0-9]+)', 'g') AS called(id) JOIN pg_catalog.pg_proc p ON p.oid = id[1]::oid
        WHERE provolatile <> 'i' AND (proname, pronamespace) <> ('current_setting', 'pg_catalog'::regnamespace))))`

/** PostgreSQL's own stable functions that tell the time or the caller, or read what is no table. */
const LOOKS_AROUND =
  '^(now$|age$|current_|session_|system_user|statement_|transaction_|has_|pg_|txid_|inet_|row_security)|_to_xml'

/** For the view `c` of pg_class: it has the same rows for every caller, until the next commit. */
export const IS_PLAIN_VIEW = `NOT EXISTS (
  WITH RECURSIVE used(oid) AS (
    SELECT c.oid UNION SELECT further FROM used JOIN pg_catalog.pg_class r USING (oid), LATERAL (
      SELECT id[1]::oid FROM pg_catalog.pg_rewrite, regexp_matches(ev_action::text, ':relid ([0-9]+)', 'g') AS named(id)
      WHERE ev_class = r.oid AND r.relkind = 'v'
      UNION ALL SELECT inhrelid FROM pg_catalog.pg_inherits WHERE inhparent = r.oid) AS next(further))
  SELECT FROM used JOIN pg_catalog.pg_class r USING (oid)
  LEFT JOIN pg_catalog.pg_rewrite ON ev_class = r.oid AND r.relkind = 'v', CAST(ev_action AS text) AS tree
  WHERE r.relkind NOT IN ('r', 'p', 'm', 'v') OR r.relrowsecurity OR strpos(tree, '{SQLVALUEFUNCTION') > 0
    OR tree ~ ':resulttype (1082|1114|1184) :resultcollid [0-9]+ :coerceformat'
    OR EXISTS (
      SELECT FROM regexp_matches(tree, 'funcid ([0-9]+)', 'g') AS called(id) JOIN pg_catalog.pg_proc p ON p.oid = id[1]::oid
      WHERE provolatile = 'v' OR provolatile = 's' AND (pronamespace <> 'pg_catalog'::regnamespace OR proname ~ '${LOOKS_AROUND}')))`
