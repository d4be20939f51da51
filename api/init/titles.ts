// What people call a row.
import { ADDRESS, type Column, isClassifier, isGenerated, isShortText, isText, PHONE, PROSE } from './columns.ts'
import { isTenantKey, type Model, ownColumnsOf, parentsOf, type Reference } from './models.ts'
import { endingIn, holding, PARTY, singular } from './names.ts'

export interface Title {
  columns: Column[]
  /** `key` and `text` are for want of a name or a number. */
  kind: 'name' | 'number' | 'key' | 'text'
}

// Best first.
const NAMES = `title name full_name display_name subject headline username company_name business_name legal_name label
  file_name filename`.split(/\s+/)
const HANDLES = 'email email_address reference code sku slug handle login domain hostname external_id'.split(' ')
const NUMBER = /^(number|no|nr|num|iid|display_id)$/
/** As often a place in a list, so only where it is unique and the row has a name too. */
const COUNTER = /^(index|seq|sequence|sequence_(id|number)|sequential_id)$/
const REFERENCE = /^(ref|reference)$/
/** Whose name it is, when it is not the row's. */
const OTHERS = holding(
  'ship shipping bill billing delivery contact sender recipient author from to field display job old new',
)

/** Tables whose rows are a piece of writing. */
export const WRITING = endingIn('note comment message reply review remark post answer question feedback journal')
/** Tables that hold the text of another's rows. */
export const BODY = endingIn('content body text')

export function titleOf(model: Model): Title | undefined {
  const own = ownColumnsOf(model).filter(({ filled }) => filled >= 0.5)
  const texts = own.filter(isShortText)
  const named = (words: string[]): Column | undefined =>
    words.flatMap(wanted => texts.filter(column => isCalled(column, wanted, model)))[0]
  const title = (kind: Title['kind'], column: Column | undefined): Title | undefined =>
    column && { kind, columns: [column] }

  const number = numberOf(model) ?? referenceOf(model)
  const name = named(NAMES)
  // A name that may be left out does not beat a number that may not.
  const isNumberSurer = number?.isRequired && name?.words === 'name' && !name.isRequired && name.values.length === 0
  const ownKey = model.key.filter(column => !isTenantKey(column))
  const key = ownKey.length === 1 ? own.find(column => ownKey.includes(column)) : undefined
  const spokenKey = key && (key.kind === 'integer' || isShortText(key)) ? key : undefined
  const ownNames = texts.filter(column => isOwnName(column, model))
  const likelyNames = texts.filter(column => couldName(column, model))
  const isCodeOfRow = (column: Column): boolean =>
    column !== key && (column.isUnique || /_(number|no)$/.test(column.words))
  const isDocument = parentsOf(model).length > 0 && !WRITING.test(model.noun)
  return (
    personOf(texts) ??
    title('name', isNumberSurer ? undefined : name) ??
    title('number', number) ??
    title('name', ownNames.find(({ variety }) => variety >= 0.8) ?? named(HANDLES)) ??
    title(
      'name',
      texts.find(column => /^(description|desc)$/.test(withoutNoun(column, model, true))),
    ) ??
    title('text', likelyNames.find(isCodeOfRow) ?? likelyNames.find(column => column !== key)) ??
    // Even if they repeat, as those of pets do.
    title('text', ownNames[0]) ??
    title('key', isDocument ? spokenKey : undefined) ??
    title('text', spokenKey?.kind === 'text' ? spokenKey : own.find(column => isProse(column))) ??
    title('key', spokenKey)
  )
}

/** The table has a column that is meant to name its rows. */
export function isNamed(model: Model): boolean {
  const kind = titleOf(model)?.kind
  return kind === 'name' || kind === 'number'
}

/** Its rows go by a code, which says less than a name. */
export function isCoded(model: Model): boolean {
  return /(code|slug|id)$/.test(titleOf(model)?.columns[0]?.words ?? '')
}

/** The number of an order, an invoice or a ticket. It may start anew in each project. */
export function numberOf(model: Model): Column | undefined {
  if (model.columns.some(({ words }) => words === 'street') && endingIn('address').test(model.noun)) return undefined
  const columns = codesOf(model)
  const hasName = model.columns.some(({ words }) => NAMES.includes(words))
  return (
    columns.find(column => NUMBER.test(withoutNoun(column, model))) ??
    columns.find(column => COUNTER.test(withoutNoun(column, model)) && hasName && isInUniqueKey(column, model))
  )
}

export function referenceOf(model: Model): Column | undefined {
  return codesOf(model).find(column => REFERENCE.test(withoutNoun(column, model)))
}

function codesOf(model: Model): Column[] {
  return ownColumnsOf(model)
    .filter(column => (column.kind === 'integer' || isShortText(column)) && column.filled >= 0.5)
    .filter(column => column.variety > 0.5 || isInUniqueKey(column, model))
}

function isInUniqueKey({ name }: Column, { table }: Model): boolean {
  return table.uniqueKeys.some(key => key.includes(name))
}

/** The user whose name a row goes by, as a customer does who has an account and no name of their own. */
export function accountOf(model: Model): Reference | undefined {
  const title = titleOf(model)
  const isParty = PARTY.test(model.noun)
  const isHandle = HANDLES.includes(title?.columns[0]?.words ?? '')
  if (title?.kind === 'name' ? !(isParty && isHandle) : title?.kind === 'number' && !isParty) return undefined
  return parentsOf(model).find(({ to, column: { words, isUnique, values, variety, filled } }) => {
    const isOneToOne = isUnique || (isParty && words === 'user_id' && values.length > 0 && variety === 1)
    return isOneToOne && filled >= 0.5 && endingIn('user person').test(to.noun) && isNamed(to)
  })
}

function personOf(texts: Column[]): Title | undefined {
  const find = (pattern: RegExp): Column | undefined => texts.find(({ words }) => pattern.test(words))
  const [first, last] = [find(/^((first|given)_?name|forename)$/), find(/^((last|family)_?name|surname)$/)]
  // A table with a name as well also holds companies.
  if (!first || !last || find(/^(full_|display_)?name$/)) return undefined
  // Where there are user names, real ones are often left blank.
  const isSure = !find(/^username$/) || (last.values.length > 0 && last.filled >= 0.9)
  return isSure ? { kind: 'name', columns: [first, last] } : undefined
}

function isCalled(column: Column, wanted: string, model: Model): boolean {
  return column.words === wanted || withoutNoun(column, model) === wanted
}

/** `name` for `product_name` or `productname` in `products`. */
function withoutNoun({ words }: Column, { noun }: Model, mustHaveIt = false): string {
  const prefix = [noun, noun.split('_').at(-1) ?? noun].find(prefix => words.startsWith(prefix) && words !== prefix)
  if (prefix === undefined) return mustHaveIt ? '' : words
  return words.slice(prefix.length).replace(/^_/, '')
}

/** Such as `brand_name`, but not an order's `ship_name` or `customer_name`. */
function isOwnName(column: Column, model: Model): boolean {
  const [, owner] = /^(.+)_(name|title)$/.exec(column.words) ?? []
  if (owner === undefined || OTHERS.test(owner)) return false
  const isDocument = endingIn('order invoice payment booking shipment').test(model.noun)
  return !isDocument && !parentsOf(model).some(({ to }) => to.noun.endsWith(singular(owner)))
}

/** For names in other languages, and others that no list foresees. */
function couldName(column: Column, model: Model): boolean {
  const { words, variety, values, isUnique } = column
  const isPlace = endingIn('address location').test(model.noun)
  const others = [PHONE, PROSE, OTHERS, endingIn('id url currency reason name'), ...(isPlace ? [] : [ADDRESS])]
  if (isClassifier(column) || others.some(pattern => pattern.test(words))) return false
  // With no rows to go by, any text of a table that has parents would pass.
  return values.length > 0 ? variety >= 0.8 && column.filled >= 0.9 : isUnique || parentsOf(model).length === 0
}

function isProse(column: Column): boolean {
  return (
    isText(column) &&
    !isGenerated(column) &&
    (column.format !== undefined || (column.kind === 'text' && PROSE.test(column.words)))
  )
}
