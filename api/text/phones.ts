// A phone number's national and international forms. They differ only at the start, so no digit is ever changed.
import { LEAST_DIGITS } from './respellings.ts'
import type { Form } from './words.ts'

/** No calling code is the start of another. Those that are not named here have three digits. */
const COUNTRY_CODE = /^(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})/
/** So many digits are a phone number even with no `+` or `0` before them. */
const LEAST_NATIONAL_DIGITS = 9
const LEAST_INTERNATIONAL_DIGITS = 11
const MOST_DIGITS = 17
/** Not `555.0143`, which is how local numbers are written. */
const DECIMAL = /^(?!\d{3}\.\d{4}$)(?:0|[1-9]\d*)\.\d+$/

/** For digits with the separators that they were typed with. */
export function phoneForms(typed: string): Form[] {
  // The bracketed zero of `+44 (0)20` is left out when calling from abroad.
  const digits = typed.replace(/(?<=^\+\d{1,3} ?)\(?0\)/, '').replace(/\D/g, '')
  const form = (text: string, place: Form['place']): Form => ({ text, place, kind: 'phone' })
  const forms: Form[] = [{ text: digits, place: 'start', kind: 'spelling' }]
  if (digits.length > MOST_DIGITS) return forms
  if (DECIMAL.test(typed)) return []

  const significant = digits.replace(/^0+/, '')
  const isMarked = typed.startsWith('+') || digits.startsWith('00')
  if (isMarked || (digits.length >= LEAST_INTERNATIONAL_DIGITS && digits === significant)) {
    const country = COUNTRY_CODE.exec(significant)?.[0] ?? ''
    const national = significant.slice(country.length)
    const others = [significant, `00${significant}`, `${country}0${national}`, national, `0${national}`]
    // In Russia, the trunk prefix is 8.
    if (country === '7') others.push(`8${national}`)
    if (national.length >= LEAST_DIGITS.number) forms.push(...others.map(text => form(text, 'whole')))
  }
  const isNational = digits !== significant || digits.length >= LEAST_NATIONAL_DIGITS
  if (!isMarked && isNational && significant.length >= LEAST_DIGITS.number) forms.push(form(significant, 'anywhere'))
  return forms
}
