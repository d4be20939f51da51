// Whether row-level security can show a caller other rows with no commit, as a policy with `now()` can.
//
// It reads each policy's stored tree, since pg_get_expr would wait for locks. Whatever it does not know counts as able to.

const KNOWN_NODES = `VAR CONST OPEXPR BOOLEXPR FUNCEXPR RELABELTYPE COERCEVIAIO NULLTEST BOOLEANTEST SCALARARRAYOPEXPR
  ARRAYEXPR NULLIFEXPR DISTINCTEXPR COALESCEEXPR CASEEXPR CASEWHEN`.replace(/\s+/g, '|')
/** `current_user` and its kin, whose type is `name`. */
const USER_NAME = 'SQLVALUEFUNCTION :op [0-9]+ :type 19 '
/** A cast from text to a time would read `now` as the time. These are bool, the integers, text, json, uuid and jsonb. */
const TIMELESS_TYPES = '16|20|21|23|25|114|2950|3802'

/** For the table `c` of pg_class. A caller's role and settings are part of every cache key, so policies may read those. */
export const HAS_VOLATILE_POLICY = `
  c.relrowsecurity AND EXISTS (
    SELECT FROM pg_catalog.pg_policy, CAST(polqual AS text) AS tree WHERE polrelid = c.oid AND polcmd IN ('r', '*') AND (
      tree ~ '[{](?!(${KNOWN_NODES}) |${USER_NAME})'
      OR tree ~ ':resulttype (?!(${TIMELESS_TYPES}) )[0-9]+ :resultcollid'
      OR EXISTS (
        SELECT FROM regexp_matches(tree, 'funcid ([0-9]+)', 'g') AS called(id) JOIN pg_catalog.pg_proc p ON p.oid = id[1]::oid
        WHERE provolatile <> 'i' AND (proname, pronamespace) <> ('current_setting', 'pg_catalog'::regnamespace))))`
