// Tables whose rows are parts of other rows: line items, notes and tags.
import { type Column, isText } from './columns.ts'
import { type Polymorphic, polymorphicsOf } from './holders.ts'
import { DEFINITION, holdsValues } from './left-out.ts'
import {
  canRead,
  isNamedAfter,
  isReferredTo,
  type Model,
  ownColumnsOf,
  parentsOf,
  type Reference,
  wordsOf,
} from './models.ts'
import { AUTHOR, endingIn } from './names.ts'
import { BODY, isNamed, titleOf, WRITING } from './titles.ts'

export interface Part {
  model: Model
  owner: Pick<Reference, 'to' | 'column' | 'columns' | 'keys'>
  /** Which of the rows are this owner's, in a table that serves several. */
  type?: { column: Column; value: string }
  /** What else its rows refer to, and lend the name of to their owner: a line's product, or a tag. */
  mentions: Reference[]
}

export const TAG = endingIn('tag label keyword')
const TOPIC = endingIn('tag label keyword category genre topic skill author actor artist performer director speaker')
const LINE = endingIn('line item detail entry position')
const DETAIL = endingIn('address phone email attachment metadata meta attribute translation alias tag label keyword')
export const PERSON = endingIn('user profile author member employee staff agent admin')
export const STAMP = /^((created|updated|inserted|modified|deleted)(_at|_on|_unix)?|last_update|position|sort_order)$/

/** One for each table that a model's rows are parts of. */
export function partsOf(model: Model, all: Model[]): Part[] {
  const topic = parentsOf(model).findLast(({ to }) => TOPIC.test(to.noun) && (TAG.test(to.noun) || isJoin(model)))
  const polymorphic = polymorphicsOf(model, all).find(({ isAuthor }) => !isAuthor)
  const shared = polymorphic ? sharedParts(model, polymorphic, topic, all) : []
  // An attachment of any table's row is no part of the user who uploaded it.
  if (shared.length > 0 || (polymorphic && DETAIL.test(model.noun) && !namesakeOf(model))) return shared
  const part = (owner: Reference | undefined, mentions: Reference[]): Part[] =>
    owner ? [{ model, owner, mentions: mentions.filter(({ to }) => to !== owner.to) }] : []

  if (LINE.test(model.noun) || (hasQuantity(model) && isJoin(model))) return part(ownerOfLine(model), parentsOf(model))
  if (holdsValues(model)) return part(ownerOfValue(model), [])
  if (!isJoin(model)) return part(ownerOfDetail(model), [])
  const owner = possibleOwners(model).find(other => other !== topic)
  return topic ? part(owner, [topic]) : []
}

/** Comments, bodies, tags and values that any table's rows may have, by a type and an id. */
function sharedParts(
  model: Model,
  { type, column, holders }: Polymorphic,
  topic: Reference | undefined,
  all: Model[],
): Part[] {
  const { noun } = model
  const isDetail = !isNamed(model) && (WRITING.test(noun) || DETAIL.test(noun) || topic !== undefined)
  // The name of a body only says which of its owner's it is.
  if (!isDetail && !holdsValues(model) && !BODY.test(noun)) return []
  return [...new Set(type.values)].flatMap(value => {
    const to =
      holders.get(value)?.to ??
      all.find(({ contentType }) => contentType?.id === value && type.words === 'content_type_id')
    const [key, ...rest] = to?.key ?? []
    if (!to || to === model || key?.kind !== column.kind || rest.length > 0) return []
    const owner = { to, column, columns: [column.name], keys: [key.name] }
    return { model, owner, type: { column: type, value }, mentions: topic ? [topic] : [] }
  })
}

function ownerOfValue(model: Model): Reference | undefined {
  const owners = possibleOwners(model).filter(
    ({ to, column }) => !DEFINITION.test(to.noun) && !AUTHOR.test(column.words),
  )
  return owners.find(({ to }) => isNamedAfter(model, to)) ?? owners.find(({ to }) => !PERSON.test(to.noun)) ?? owners[0]
}

function ownerOfLine(model: Model): Reference | undefined {
  // A menu's items have names, and others refer to them.
  if (isNamed(model) && isReferredTo(model) && !hasQuantity(model)) return undefined
  // An item in a warehouse is nobody's line.
  const isLine =
    /(^|_)line(_item)?$/.test(model.noun) || (hasQuantity(model) && !isNamed(model) && parentsOf(model).length > 1)
  const owners = isLine ? possibleOwners(model) : []
  // Of an order and a product, the order is the one without a name.
  return namesakeOf(model) ?? owners.find(({ to }) => titleOf(to)?.kind !== 'name') ?? owners[0]
}

function ownerOfDetail(model: Model): Reference | undefined {
  const { noun, key, columns } = model
  const owners = possibleOwners(model)
  const namesake = namesakeOf(model)
  if ((WRITING.test(noun) || BODY.test(noun)) && !isNamed(model) && !endingIn('post question').test(noun)) {
    // What a user has written is not a part of that user.
    return namesake ?? owners.find(({ to, column }) => !PERSON.test(to.noun) && !AUTHOR.test(column.words))
  }
  if (DETAIL.test(noun) && !columns.some(({ words }) => words === 'subject')) {
    return (
      namesake ??
      (owners.length === 1 && !AUTHOR.test(owners[0]?.column.words ?? '') && !isReferredTo(model) && !TAG.test(noun)
        ? owners[0]
        : undefined)
    )
  }
  if (isNamed(model) || isReferredTo(model)) return undefined
  // More columns for the same row, such as a user's profile.
  return owners.find(
    owner => (key.length === 1 && key[0] === owner.column) || (owner === namesake && owner.column.isUnique),
  )
}

/** A child holds its owner's id. */
function possibleOwners(model: Model): Reference[] {
  return parentsOf(model).filter(
    ({ to, columns, keys }) =>
      canRead(model, columns) && to.key.length === keys.length && to.key.every(({ name }) => keys.includes(name)),
  )
}

function namesakeOf(model: Model): Reference | undefined {
  return possibleOwners(model)
    .filter(({ to }) => isNamedAfter(model, to))
    .sort((a, b) => b.to.noun.length - a.to.noun.length)[0]
}

function hasQuantity({ columns }: Model): boolean {
  return columns.some(({ words }) => /^(quantity|qty)$/.test(words))
}

/** It only says which rows of other tables go together. */
export function isJoin(model: Model): boolean {
  const references = model.references.filter(({ isTenancy }) => !isTenancy).map(({ columns }) => columns)
  if (model.references.length < 2) return false
  const own = ownColumnsOf(model).filter(column => !model.key.includes(column) && !STAMP.test(column.words))
  const { primaryKey, uniqueKeys } = model.table
  const isKeyedSo = [primaryKey, ...uniqueKeys].some(
    key => references.length > 1 && key.length > 1 && key.every(name => references.flat().includes(name)),
  )
  const isNamedSo =
    references.length > 1 && parentsOf(model).filter(({ to }) => wordsOf(model).includes(to.noun)).length > 1
  if (isKeyedSo || isNamedSo) return titleOf(model)?.kind !== 'number' && !own.some(isOwnWords)
  return own.length === 0 && model.referrers.length === 0 && !endingIn('order booking subscription').test(model.noun)
}

function isOwnWords(column: Column): boolean {
  return isText(column) && /^(name|title|subject|body|text|content|comment)$/.test(column.words)
}
