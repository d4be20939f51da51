// The columns that say when a row was.
import type { Column } from './columns.ts'
import type { Model } from './models.ts'
import { endingIn, holding } from './names.ts'

const OWN_TIME =
  /^(date|(issued?|issuing|placed|ordered|published|posted|sent|occurred|starts?)_(at|on|date|time)|date_(placed|ordered|issued))$/
const UPDATED = /^(last_|date_)?(updated|modified|update(?=_))(_at|_on|_date|_time|_unix|_ts)?$|^last_update$/
const CREATED = /^(date_)?(created|creation|inserted|joined|create(?=_))(_at|_on|_date|_time|_unix|_ts)?$/
/** These happen once. What is done to them later does not move them. */
const TRANSACTION = endingIn('order invoice payment purchase sale transaction refund receipt booking rental quote')
/** Dates that do not say how recent a row is. */
const OTHER_DATES = holding(String.raw`birth\w* dob born death died expir\w* due until ends? deadline required next last
  deleted discarded removed trashed archived cancell?ed voided revoked terminated confirmed verified`)
const ADULT_MS = 18 * 365 * 24 * 3600 * 1000

export function timeOf({ columns, noun }: Model): Column | undefined {
  // A row with no time is left out by any range of dates.
  const times = columns.filter(column => isTime(column) && column.filled >= 0.9)
  const patterns = TRANSACTION.test(noun) ? [OWN_TIME, CREATED, UPDATED] : [OWN_TIME, UPDATED, CREATED]
  const isSure = ({ isRequired, values }: Column): boolean => isRequired || values.length > 0
  const own = [`${noun}_date`, `${noun}date`, `${noun.split('_').at(-1)}_date`]
  const named = [
    ...times.filter(({ words }) => own.includes(words)),
    ...patterns.flatMap(pattern => times.filter(({ words }) => pattern.test(words))),
  ]
  return (
    named.find(isSure) ?? named[0] ?? times.find(column => !OTHER_DATES.test(column.words) && !mayBeBirthday(column))
  )
}

function isTime({ kind, words, values }: Column): boolean {
  if (kind !== 'integer') return kind === 'date' || kind === 'timestamp'
  // A count since 1970, of seconds or less, has nine digits or more.
  const isCount =
    values.length > 0 ? values.filter(value => value.length >= 9).length >= 0.9 * values.length : words.includes('_')
  return isCount && [OWN_TIME, UPDATED, CREATED].some(pattern => pattern.test(words))
}

/** In whatever language it is named. */
function mayBeBirthday({ kind, values }: Column): boolean {
  return kind === 'date' && values.filter(value => Date.now() - Date.parse(value) > ADULT_MS).length > values.length / 2
}
