// Tables whose rows are parts of other rows: line items, notes and tags.
import { type Column, isText } from './columns.ts'
import { canRead, type Model, ownColumnsOf, parentsOf, type Reference } from './models.ts'
import { endingIn, singular } from './names.ts'
import { isNamed, titleOf, WRITING } from './titles.ts'

export interface Part {
  owner: Reference
  /** What else its rows refer to, and lend the name of to their owner: a line's product, or a tag. */
  mentions: Reference[]
}

export const TAG = endingIn('tag label keyword')
const TOPIC = endingIn('tag label keyword category genre topic skill author')
const LINE = endingIn('line item detail entry position')
const DETAIL = endingIn('address phone email attachment metadata meta attribute translation alias tag label keyword')
export const PERSON = endingIn('user profile author member employee staff agent admin')
const STAMP = /^((created|updated|inserted|modified|deleted)(_at|_on)?|position|sort_order)$/

export function partOf(model: Model): Part | undefined {
  if (LINE.test(model.noun) || (hasQuantity(model) && isJoin(model)))
    return toPart(ownerOfLine(model), parentsOf(model))
  if (!isJoin(model)) return toPart(ownerOfDetail(model), [])
  const topic = parentsOf(model).findLast(({ to }) => TOPIC.test(to.noun))
  const owner = possibleOwners(model).find(owner => owner !== topic)
  return topic && toPart(owner, [topic])
}

function toPart(owner: Reference | undefined, mentions: Reference[]): Part | undefined {
  return owner && { owner, mentions: mentions.filter(({ to }) => to !== owner.to) }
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
  if (WRITING.test(noun) && !isNamed(model) && !endingIn('post question').test(noun)) {
    // What a user has written is not a part of that user.
    return namesake ?? owners.find(({ to, column }) => !PERSON.test(to.noun) && !/_by(_id)?$/.test(column.words))
  }
  if (DETAIL.test(noun) && !columns.some(({ words }) => words === 'subject')) {
    return namesake ?? (owners.length === 1 && !isReferredTo(model) && !TAG.test(noun) ? owners[0] : undefined)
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

function isReferredTo(model: Model): boolean {
  return model.referrers.some(({ from }) => from !== model)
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

/** As `order_details` is after `orders`. */
export function isNamedAfter(model: Model, owner: Model): boolean {
  return wordsOf(model).startsWith(owner.noun) && model.noun !== owner.noun
}

function wordsOf({ name }: Model): string {
  return name.split('_').map(singular).join('_')
}
