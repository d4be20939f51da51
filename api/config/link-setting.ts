import * as v from 'valibot'
import { foreignPlaceholderIn } from '../core/link.ts'

export const LINK_ADVICE = "write {id} for the row's id, or {column} for a column's value"

/** A route's `:id` can only mean the row's. Any other name may be the route's own rather than a column's. */
const ROUTE_ID = /(?<=[/=]):id(?=[/?#&.-]|$)/g

export function linkSchema(text: v.GenericSchema<string>): v.GenericSchema<string> {
  return v.pipe(
    text,
    v.transform(link => link.replace(ROUTE_ID, '{id}')),
    v.check(
      link => foreignPlaceholderIn(link) === undefined,
      ({ input }) =>
        `has ${foreignPlaceholderIn(input)}, which is not filled in; ${LINK_ADVICE}. If it is meant as it stands, percent-encode it`,
    ),
  )
}
