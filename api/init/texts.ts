// The texts of one table's rows: what is shown, and what is searched.
import type { Part } from './children.ts'
import { type Column, isClassifier, isGenerated, isIdentifier, isShortText, isText } from './columns.ts'
import { classifiersOf } from './filters.ts'
import { type Model, ownColumnsOf, parentsOf } from './models.ts'
import { endingIn } from './names.ts'
import { type Field, type IsOpen, namedParents, nameOfAccount, nameThrough, type Parent } from './parents.ts'
import { accountOf, numberOf, referenceOf, titleOf } from './titles.ts'

export interface Texts {
  title: Field[]
  /** In parts, of which a person's name is one. */
  subtitle: Field[][]
  fields: Field[]
}

const MOST = { subtitle: 3, enums: 2 }

/** What tells two rows of one name apart, best first. */
const DETAILS = [
  /^(contact_name|job_title|title|company|company_name)$/,
  /^(sku|code|isbn)$/,
  /^email(_address)?$/,
  endingIn('city town'),
]
const MAIN_CLASS = /^(status|state|stage|type|kind|role|category|priority)$/
const LAST_DETAILS = [/^country$/, /^phone(_number)?$/]

export function textsOf(model: Model, isOpen: IsOpen): Texts {
  const parents = namedParents(parentsOf(model), isOpen)
  const names = parents.map(({ name }) => name)
  const classes = classifiersOf(model)
  const ofAccount = nameOfAccount(model, isOpen)
  const title =
    ofAccount.length > 0 ? ofAccount : (titleOf(model)?.columns.map(fieldOf) ?? borrowedTitle(model, names, isOpen))
  const isNew = ({ path }: Field): boolean => !title.some(field => field.path === path)
  const subtitle = subtitleOf(model, parents, classes, isNew)

  const enums = classes.filter(({ kind }) => kind === 'enum').slice(0, MOST.enums)
  // A row is found by the whole of its id in any case.
  const isBareId = (column: Column): boolean =>
    model.key.length === 1 && model.key.includes(column) && !isShortText(column)
  const searched = ownColumnsOf(model).filter(
    column => (isText(column) || isIdentifier(column) || enums.includes(column)) && !isBareId(column),
  )
  const personal = ofAccount.length > 0 ? fieldsOfAccount(model) : []
  const fields = [...names.flat(), ...personal, ...searched.map(fieldOf), ...subtitle.flat()]
  return { title, subtitle, fields: distinct(fields).filter(isNew) }
}

function fieldsOfAccount(model: Model): Field[] {
  const account = accountOf(model)
  return (account?.to.columns ?? [])
    .filter(column => isShortText(column) && /^((first|last|full|user)_?name|email)$/.test(column.words))
    .map(({ name }) => ({ path: `${account?.column.name}.${name}` }))
}

/** For rows that nothing of their own names. A key of several columns is spelt out, with names for its references. */
function borrowedTitle({ key, references }: Model, parents: Field[][], isOpen: IsOpen): Field[] {
  if (key.length === 1) return parents[0] ?? key.map(fieldOf)
  return key.flatMap(column => {
    const name = references.flatMap(reference => (reference.column === column ? nameThrough(reference, isOpen) : []))
    return name.length > 0 ? name : fieldOf(column)
  })
}

/** What tells two rows of one title apart. */
function subtitleOf(model: Model, parents: Parent[], classes: Column[], isNew: (field: Field) => boolean): Field[][] {
  const texts = ownColumnsOf(model).filter(
    column => isShortText(column) && column.filled >= 0.5 && isNew(fieldOf(column)),
  )
  const details = (patterns: RegExp[]): Column[] =>
    patterns.flatMap(pattern => texts.find(({ words }) => pattern.test(words)) ?? [])
  // Rails keeps an enum as an integer, which tells a reader nothing.
  const status = classes
    .filter(({ words }) => MAIN_CLASS.test(words.replace(`${model.noun}_`, '')))
    .find(({ kind, filled }) => (kind === 'enum' || kind === 'text') && filled >= 0.5)
  const alone = (columns: (Column | undefined)[]): Field[][] =>
    columns.flatMap(column => (column ? [[fieldOf(column)]] : []))
  const unseen = parents.filter(({ name }) => name.every(isNew))
  const main = [
    ...unseen.filter(({ role }) => role === 'main').slice(0, 1),
    ...unseen.filter(({ role }) => role === 'status').slice(0, 1),
  ]
  const others = unseen.filter(parent => !main.includes(parent))

  const telling = [
    ...alone([numberOf(model) ?? referenceOf(model)]),
    ...main.map(({ name }) => name),
    ...alone([status, ...details(DETAILS)]),
  ]
  const chosen = telling.filter(part => part.every(isNew)).slice(0, MOST.subtitle)
  const fillers = [...others.map(({ name }) => name), ...alone(details(LAST_DETAILS))]
  const parts = [...chosen, ...fillers.slice(0, Math.max(0, 2 - chosen.length))]
  return parts.filter(([first], place) => parts.findIndex(([other]) => other?.path === first?.path) === place)
}

/** What a line, note or tag adds to the text of its owner. */
export function fieldsOfPart({ model, mentions, type }: Part, isOpen: IsOpen): Field[] {
  const own = ownColumnsOf(model)
    .filter(column => isText(column) && !isClassifier(column) && !isGenerated(column))
    .filter(({ words }) => !endingIn('id currency type').test(words))
    // In a table that serves several, these say which of its owner's bodies or lists a row is.
    .filter(({ words }) => !(type && /^(name|context)$/.test(words)))
  const named = mentions.filter(({ to }) => titleOf(to)?.kind === 'name')
  return [...namedParents(named, isOpen).flatMap(({ name }) => name), ...own.map(fieldOf)]
}

function fieldOf({ name, format }: Column): Field {
  return { path: name, format }
}

function distinct(fields: Field[]): Field[] {
  return fields.filter(({ path }, place) => fields.findIndex(other => other.path === path) === place)
}
