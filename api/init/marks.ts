// The columns that say that a row is not for everyone to find: it is deleted, a draft, or private.
import type { Column } from './columns.ts'
import type { Model } from './models.ts'
import { endingIn, holding, PARTY, snakeCase } from './names.ts'

export type Hidden = 'deleted' | 'draft' | 'private'

/** What a row's value must be for the row to be found. */
export type Test =
  | { is: 'set' | 'unset' }
  /** For a time that is never null: the value that stands for "never". */
  | { is: 'never'; value: string }
  /** In any letter case. */
  | { is: 'one of' | 'none of'; values: string[] }

export interface Mark {
  column: Column
  hides: Hidden[]
  test: Test
  /** Nothing shows that the application hides rows so. It costs little at this table, but is not passed on to others. */
  isPrecaution?: boolean
}

export interface Marks {
  marks: Mark[]
  /** Why hidden rows cannot be told from the rest, if they cannot. */
  doubts: string[]
}

// These are matched without separators, so that `deletedat` and `DeletedAt` count too.
export const WHEN = '(at|on|date|datetime|time|timestamp|ts|unix|epoch|utc|flag|yn)*'
const GONE = '(soft)?(deleted|discarded|removed|trashed|destroyed|erased|purged|tombstoned?)'
const DELETED = new RegExp(
  `^((is|date|time)?${GONE}${WHEN}|(delete|deletion|del)(at|date|time|timestamp|flag)|is(del|delete|trash|spam)|(is)?(in)?trash|spam` +
    '|(pending|markedfor)deletion(at)?)$',
)
const DELETED_BY = new RegExp(`^${GONE}by(user)?(id)?$`)
const DRAFT = /^(is)?(draft|unpublished|unsent)$/
const PRIVATE = new RegExp(
  '^(is)?(private|confidential|internal|secret|hidden|(read)?restricted|sensitive|unlisted|personal|(staff|admin|internal)only)' +
    '(notes?|comments?|messages?|flag|yn|at)?$',
)
const PUBLIC = /^(is)?(public|visible|publiclyvisible|shared)$/
const PUBLISHED = /^(is|date)?published(at|on)?$/
const SENT = /^(is)?(sent|submitted|approved)(at|on)?$/
export const STATE = /^(publish(ing)?|publication|moderation|workflow|lifecycle|record|row)?(status|state)(id)?$/
const AUDIENCE = /^(visibility|privacy|audience)(level|type|id)?$/
const SENSITIVITY = /^(sensitivity|confidentiality|classification|access)(level|type|id)?$/

const STATES: Record<Hidden, RegExp> = {
  deleted: holding('deleted removed trash trashed discarded destroyed erased purged spam deletion'),
  draft: holding('drafts? unpublished unsent unsubmitted'),
  private: holding('private confidential secret hidden internal restricted sensitive unlisted pii direct whisper'),
}
/** A sample seldom has every state. */
const LIKELY_STATES = ['deleted', 'removed', 'trash', 'trashed', 'spam', 'draft', 'private', 'hidden']
const LIKELY_SENSITIVITIES = ['private', 'confidential', 'secret', 'internal', 'restricted', 'sensitive', 'pii']
/** A pending order is one to look for, but a pending comment has not been sent or let through. */
const STATES_OF_WRITING = ['pending', 'unpublished', 'scheduled', 'future']
const OPEN_AUDIENCES = ['public', 'everyone', 'all', 'open', 'visible']

/** What is written first and shown to others later. */
const PUBLICATION = endingIn('post article page story comment review reply message announcement newsletter')
/** Here a private type means a private row, as it does not for a customer. */
const TALK = endingIn('note channel conversation chat room thread topic group')
const HIDDEN_TABLE = /(^|_)(draft|trash|deleted|private|confidential|unsent)(_|$)|(^|_)(direct_message|recycle_bin)$/
const SAVED_SEARCH = /^(query|search)$|(^|_)saved_(query|search|filter|view)$/
const NEVER = /^(0000|0001|1900|1969|1970|9999)-|infinity$/
const YES_OR_NO = /^([01tfyn]|true|false|yes|no)$/i

export function marksOf(model: Model): Marks {
  const found = model.allColumns.flatMap(column => flagOf(column, model) ?? stateOf(column, model) ?? [])
  const marks = found.filter(mark => typeof mark !== 'string')
  const doubts = found.filter(mark => typeof mark === 'string')
  const says = (hidden: Hidden): boolean =>
    marks.some(({ hides, isPrecaution }) => hides.includes(hidden) && !isPrecaution)

  // It may stay filled when a row is restored, so it counts only for want of better.
  const deletedBy = model.allColumns.find(column => DELETED_BY.test(bareName(column, model)))
  if (deletedBy && !says('deleted')) marks.push({ column: deletedBy, hides: ['deleted'], test: { is: 'unset' } })
  if (!says('draft')) doubts.push(...numberedStatesOf(model).flatMap(column => doubtOfState(column, model) ?? []))
  if (HIDDEN_TABLE.test(model.noun)) doubts.push('its name says that its rows are private, unsent or deleted')
  if (SAVED_SEARCH.test(model.noun) && !says('private')) doubts.push("saved searches, which may be their users' own")

  const unreadable = marks.filter(({ column, isPrecaution }) => !column.isReadable && !isPrecaution)
  doubts.push(...unreadable.map(({ column }) => `this role may not read ${column.name}, which marks rows to leave out`))
  return { marks: marks.filter(({ column }) => column.isReadable), doubts }
}

/** States that are kept as numbers, whose meaning only the application knows. */
export function numberedStatesOf(model: Model): Column[] {
  // A review is begun in private, and then becomes an approval, a rejection or a comment.
  const isOutcome = (name: string): boolean => name === 'type' && endingIn('review').test(model.noun)
  return model.columns.filter(column => {
    const name = bareName(column, model)
    const isState = (STATE.test(name) && !name.endsWith('id')) || isOutcome(name)
    return isState && column.kind === 'integer' && !labelsOf(column, model)
  })
}

function doubtOfState({ name }: Column, { noun }: Model): string | undefined {
  return PUBLICATION.test(noun) ? `may hold drafts, and the numbers in ${name} do not say which` : undefined
}

/** A truth, or the time at which it became true. */
function flagOf(column: Column, model: Model): Mark | undefined {
  const { kind, words, values, isRequired } = column
  const name = bareName(column, model)
  const mark = (hidden: Hidden, test: Test): Mark => ({ column, hides: [hidden], test })
  if (DELETED.test(name) && !['json', 'list', 'binary'].includes(kind)) {
    const never = values.find(value => NEVER.test(value))
    return mark('deleted', never === undefined ? { is: 'unset' } : { is: 'never', value: never })
  }

  if (!isTruth(column) && kind !== 'timestamp' && !words.endsWith('_at')) return undefined
  if (DRAFT.test(name)) return mark('draft', { is: 'unset' })
  // A restricted user is one who may see less.
  if (PRIVATE.test(name) && !(name.endsWith('restricted') && PARTY.test(model.noun)))
    return mark('private', { is: 'unset' })
  // A public company is one whose shares are traded.
  if (PUBLIC.test(name) && !endingIn('company').test(model.noun)) return mark('private', { is: 'set' })
  const isRelease = PUBLISHED.test(name) || (SENT.test(name) && PUBLICATION.test(model.noun))
  // A date of publication that is missing is more likely unknown, as a book's may be.
  const canBeUnset = isTruth(column) || (kind !== 'date' && !isRequired)
  return isRelease && canBeUnset ? mark('draft', { is: 'set' }) : undefined
}

export function isTruth({ kind, words, values }: Column): boolean {
  const isSpeltOut = values.length > 0 ? values.every(value => YES_OR_NO.test(value)) : words.startsWith('is_')
  return kind === 'boolean' || kind === 'integer' || (['text', 'enum', 'decimal'].includes(kind) && isSpeltOut)
}

/** One of a few values, of which some hide a row. Or the doubt, if those cannot be known. */
function stateOf(column: Column, model: Model): Mark | string | undefined {
  const name = bareName(column, model)
  const labels = labelsOf(column, model)
  if (AUDIENCE.test(name)) return audienceOf(column, labels, model)
  const isPlace = name === 'state' && model.allColumns.some(({ words }) => endingIn('city zip zipcode').test(words))
  const isKind = /^(type|kind|archetype)$/.test(name) && (PUBLICATION.test(model.noun) || TALK.test(model.noun))
  if (!(STATE.test(name) || SENSITIVITY.test(name) || isKind) || isPlace) return undefined
  if (!labels && (column.kind !== 'text' || name.endsWith('id'))) return undefined

  const isWriting = PUBLICATION.test(model.noun)
  const meaningOf = (label: string): Hidden | undefined =>
    isWriting && STATES_OF_WRITING.includes(label.toLowerCase())
      ? 'draft'
      : (['deleted', 'draft', 'private'] as const).find(hidden => STATES[hidden].test(snakeCase(label)))
  const seen = (labels ?? column.values.map(value => [value, value] as const)).filter(([label]) => meaningOf(label))
  const likely = STATE.test(name) ? [...LIKELY_STATES, ...(isWriting ? STATES_OF_WRITING : [])] : LIKELY_SENSITIVITIES
  const all = [...seen, ...(labels || isKind ? [] : likely.map(value => [value, value] as const))]
  if (all.length === 0) return undefined
  const isPrecaution = seen.length === 0 && !isWriting
  return {
    column,
    hides: [...new Set((seen.length > 0 && !isWriting ? seen : all).flatMap(([label]) => meaningOf(label) ?? []))],
    test: { is: 'none of', values: [...new Set(all.map(([, value]) => value))] },
    isPrecaution,
  }
}

/** There are many words for "not everyone", so this goes by the few for "everyone". */
function audienceOf(column: Column, labels: Labels | undefined, { noun }: Model): Mark | string | undefined {
  const only = (values: string[]): Mark => ({ column, hides: ['private'], test: { is: 'one of', values } })
  const doubt = `may hold private rows, and the values of ${column.name} do not say which`
  const isOpen = (label: string): boolean => OPEN_AUDIENCES.includes(label.toLowerCase())
  if (column.kind === 'boolean') return column.words.startsWith('privacy') ? doubt : only(['1', 't', 'true'])
  if (labels) {
    const open = labels.filter(([label]) => isOpen(label)).map(([, value]) => value)
    return open.length > 0 ? only(open) : doubt
  }
  const isNumber = column.kind === 'integer' || column.values.some(value => /^\d+$/.test(value))
  if (column.kind === 'text' && !isNumber)
    return column.values.length === 0 || column.values.some(isOpen) ? only(OPEN_AUDIENCES) : doubt
  if (!isNumber) return undefined
  // Most people keep the profile that they were given, and those who differ have mostly closed it.
  const usual = column.values.find(
    value => column.values.filter(own => own === value).length > column.values.length / 2,
  )
  return PARTY.test(noun) && usual !== undefined ? only([usual]) : doubt
}

type Labels = (readonly [label: string, value: string])[]

/** Every value that a column can have, with what it means: an enum's, a field's choices, or the rows of a list. */
export function labelsOf(column: Column, { references }: Model): Labels | undefined {
  if (column.choices) return Object.entries(column.choices)
  if (column.labels) return column.labels.map(label => [label, label])
  const list = references.find(reference => reference.column === column)
  const named = list?.to.columns.find(({ words }) => /^(name|label|title|code|status|state)$/.test(words))
  const [labels, values] = [named?.name, list?.keys[0]].map(name => list?.to.table.sample?.get(name ?? ''))
  return values && labels?.map((label, row) => [label ?? '', values[row] ?? ''])
}

/** `status` for `post_status` in `posts`. */
export function bareName({ words }: Column, { noun }: Model): string {
  const own = noun.split('_').at(-1)
  return (words.startsWith(`${own}_`) ? words.slice(`${own}_`.length) : words).replaceAll('_', '')
}
