// The same amount, date, address or number, as it may be written elsewhere. No digit is ever changed.

/** The most digits that a number is padded to. */
const WIDEST_NUMBER = 10
/** With one or two decimals, or with a currency sign, which says that it is one. */
const AMOUNT =
  /^(?<before>\p{Sc})?(?<whole>\d{1,3}(?:(?<group>[,.'])\d{3})(?:\k<group>\d{3})*|\d+)(?:[.,](?<decimals>\d\d?))?(?<after>\p{Sc})?$/u
const DATE = /^(\d{4}|\d\d?)([-./])(\d\d?)\2(\d{4}|\d\d?)$/
const MAC_ADDRESS = /^(?:[\da-f]{2}([:-]?)(?:[\da-f]{2}\1){4}[\da-f]{2}|[\da-f]{4}\.[\da-f]{4}\.[\da-f]{4})$/
/** `INV-482`, `2026/482`, or a number of three digits or more. */
const ENDS_IN_NUMBER = /^(?<prefix>\p{L}[\p{L}\d/._-]*?[\p{L}/._-]|\p{L}|\d{4}[/-]|(?=\d{3}))(?<number>\d+)$/u

/** For a folded word. Each stands as whole words. */
export function otherNotationsOf(word: string): string[] {
  if (!/\d/.test(word)) return []
  const all = [amounts, dates, macAddresses, paddings].flatMap(notationsOf => notationsOf(word))
  return [...new Set(all)].filter(other => other !== word)
}

export function isAmount(word: string): boolean {
  return AMOUNT.test(word)
}

function amounts(word: string): string[] {
  const { before, whole, decimals, after } = AMOUNT.exec(word)?.groups ?? {}
  if (!whole || !(before ?? decimals ?? after)) return []
  const digits = whole.replace(/\D/g, '')
  const cents = (decimals ?? '').padEnd(2, '0')
  const fractions = new Set([cents, cents.replace(/0+$/, '')])
  const written = (group: string, point: string): string[] =>
    [...fractions].map(fraction => digits.replace(/\B(?=(\d{3})+$)/g, group) + (fraction && point + fraction))
  return [written('', '.'), written(',', '.'), written('', ','), written('.', ','), written(' ', ',')].flat()
}

/** `03/04/2026` is both the third of April and the fourth of March. */
function dates(word: string): string[] {
  const [, first = '', separator, second = '', third = ''] = DATE.exec(word) ?? []
  // With points and a short year, it is more likely a version.
  const year = third.length === 2 && separator === '/' ? `20${third}` : third
  const readings =
    first.length === 4
      ? [[first, second, third]]
      : [
          [year, second, first],
          [year, first, second],
        ]
  return readings.flatMap(([own = '', ...rest]) => {
    const [month = '', day = ''] = rest.map(part => part.padStart(2, '0'))
    if (own.length < 4 || Number(month) < 1 || Number(month) > 12 || Number(day) < 1 || Number(day) > 31) return []
    return [`${own}-${month}-${day}`, `${day}/${month}/${own}`, `${month}/${day}/${own}`, `${day}.${month}.${own}`]
  })
}

function macAddresses(word: string): string[] {
  if (!MAC_ADDRESS.test(word)) return []
  const digits = word.replace(/[:.-]/g, '')
  const grouped = (size: number, separator: string): string =>
    digits.replace(new RegExp(`.{${size}}(?=.)`, 'g'), `$&${separator}`)
  return [digits, grouped(2, ':'), grouped(2, '-'), grouped(4, '.')]
}

/** Without its joiners, as a code is indexed too. */
function paddings(word: string): string[] {
  const { prefix = '', number } = ENDS_IN_NUMBER.exec(word)?.groups ?? {}
  const bare = number?.replace(/^0+(?=.)/, '')
  if (!bare || bare.length > WIDEST_NUMBER) return []
  const widths = Array.from({ length: WIDEST_NUMBER - bare.length + 1 }, (_, zeros) => bare.length + zeros)
  // Without its zeros, a number by itself may be something else: `007` is not `7`.
  const padded = widths.filter(width => prefix || width > word.length).map(width => bare.padStart(width, '0'))
  return padded.map(own => prefix.replace(/[/._-]/g, '') + own)
}
