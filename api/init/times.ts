// The columns that say when a row was.
import type { Column } from './columns.ts'
import type { Model } from './models.ts'
import { holding } from './names.ts'

// Best first.
const TIMES = [
  /^(date|(issued?|issuing|placed|ordered|published|posted|sent|occurred|starts?)_(at|on|date|time))$/,
  /^(last_|date_)?(updated|modified)(_at|_on|_date)?$|^last_update$/,
  /^(date_)?(created|creation|inserted|joined)(_at|_on|_date|_time)?$/,
]
/** Dates that do not say how recent a row is. */
const OTHER_DATES = holding(String.raw`birth\w* dob born death died expir\w* due until ends? deadline required next last
  deleted discarded removed trashed archived cancell?ed voided revoked terminated confirmed verified`)
const ADULT_MS = 18 * 365 * 24 * 3600 * 1000

export function timeOf({ columns, noun }: Model): Column | undefined {
  // A row with no time is left out by any range of dates.
  const times = columns.filter(({ kind, filled }) => (kind === 'date' || kind === 'timestamp') && filled >= 0.9)
  const isSure = ({ isRequired, values }: Column): boolean => isRequired || values.length > 0
  const own = [`${noun}_date`, `${noun}date`, `${noun.split('_').at(-1)}_date`]
  const named = [
    ...times.filter(({ words }) => own.includes(words)),
    ...TIMES.flatMap(pattern => times.filter(({ words }) => pattern.test(words))),
  ]
  return (
    named.find(isSure) ?? named[0] ?? times.find(column => !OTHER_DATES.test(column.words) && !mayBeBirthday(column))
  )
}

/** In whatever language it is named. */
function mayBeBirthday({ kind, values }: Column): boolean {
  return kind === 'date' && values.filter(value => Date.now() - Date.parse(value) > ADULT_MS).length > values.length / 2
}
