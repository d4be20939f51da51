// JSON as a person would write it. The API's text cannot be parsed: it may be cut at both ends, its escapes are undone,
// and here it has inline marks.
import { humanise } from './humanise.ts'
import { marks, withoutMarks } from './marks.ts'

const space = String.raw`${marks}\s*${marks}`
const cutEnd = String.raw`(?:\.{3})?${marks}$`
const valueStart = String.raw`(?:["{[\d•-]|true|false|null|${cutEnd})`
/** A quote ends a string only before what JSON can have there. Any other is part of it. */
const stringEnd = String.raw`"(?=${space}(?:[}\]]|[:,]${space}${valueStart}|${cutEnd}))`
/** A string, with the colon that makes it a name; an empty list or object; a comma; or a bracket. */
const token = new RegExp(String.raw`"(.*?)(?:${stringEnd}|$)(${marks}:\s*)?|(\[\]|\{\})|(,)\s*|[[{]\s*|\s*[\]}]`, 'gs')
const startsInString = new RegExp(String.raw`^\.{3}[^"]*${stringEnd}`)
const nameAhead = /^[\s[{]*"[^"]*":/

/** `{"at": "07:00", "days": ["Mon", "Tue"]}` is `At: 07:00`, the separator, and `Days: Mon, Tue`. Other text stays. */
export function withoutJson(text: string, separator: string): string {
  const json = startsInString.test(text) ? `"${text}` : text
  if (!/^([[{]|\.{3})/.test(withoutMarks(text)) || !isJson(withoutMarks(json))) return text

  const rewrite = (whole: string, string?: string, colon?: string, empty?: string, comma?: string, at = 0): string => {
    const isBeforeName = nameAhead.test(withoutMarks(json.slice(at + whole.length)))
    if (comma) return isBeforeName ? separator : ', '
    if (string === undefined) return empty ? '–' : ''
    if (!colon) return string
    // A name may be data itself, such as an address.
    const name = /^[a-z]\w*$/.test(withoutMarks(string)) ? humanise(string) : string
    return name + colon.trim() + (isBeforeName && separator === '\n' ? separator : ' ')
  }
  return json.replace(token, rewrite)
}

/** Whether it has JSON's punctuation and nothing but numbers and keywords outside its strings, as prose and code have. */
function isJson(text: string): boolean {
  const unquoted = text.replace(token, ' ').replace(/true|false|null|\de/g, '')
  return /":|", ?"|["\d][\]}]|^(\[\]|\{\})$/.test(text) && /^[\s\d.•+-]*$/.test(unquoted) && !/^\[\d+\]/.test(text)
}
