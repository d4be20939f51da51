// Who sees a row, where the tables say so plainly: its owner, or the members of what it is in.
import type { Dialect } from '../core/survey.ts'
import { STAMP } from './children.ts'
import type { Column } from './columns.ts'
import { clausesOf, joinedLines } from './conditions.ts'
import { isAlwaysSet } from './holders.ts'
import { marksOf, numberedStatesOf } from './marks.ts'
import { isTenantKey, type Model, ownColumnsOf, parentsOf, type Reference } from './models.ts'
import { CONTAINER, endingIn, holding } from './names.ts'
import type { Restrictions } from './restrictions.ts'

export interface Rule {
  /** SQL in which `:id` is the user's id. */
  lines: string[]
  /** Whom it lets through, in words. */
  admits: string
}

const MEMBERSHIP = endingIn('member membership collaborator collaboration participant')
/** With one of these, a row of members may be an invitation, or a membership that has ended. */
const CONDITIONAL =
  holding(String.raw`status state active enabled pending accepted approved confirmed invit\w+ request\w*
  expir\w+ ends? ended until left revoked banned blocked suspended disabled archived`)
/** What all in a project or a channel may read. A course's members may not read its grades, nor a project's its invoices. */
const SHARED_WORK = endingIn(`issue task ticket card page message post article news comment milestone release version
  branch sprint epic list file attachment`)
/** Other marks, such as `hidden`, do not say that the remaining rows are for all. */
const OPEN_OR_NOT = /^((is_)?(public|private)|visibility)$/
const MOST_LEVELS = 3

export function ruleOf(model: Model, restrictions: Restrictions, dialect: Dialect, level = 0): Rule | undefined {
  const membership = membershipOf(model)
  const containers = parentsOf(model).filter(({ to }) => CONTAINER.test(to.noun))
  const isShared = SHARED_WORK.test(model.noun) || CONTAINER.test(model.noun)
  // Inside a project, `user_id` is only who wrote the row.
  if (isShared && !membership && level < MOST_LEVELS) {
    for (const { to, column, keys, canBeFollowed } of containers) {
      const isSure = canBeFollowed && keys.length === 1 && isAlwaysSet(column)
      const outer = isSure ? ruleOf(to, restrictions, dialect, level + 1) : undefined
      if (!outer) continue
      const select = `SELECT ${dialect.name(keys.join())} FROM ${dialect.table(to.table)} WHERE`
      const lines = [`${dialect.name(column.name)} IN (${select}`, ...outer.lines.map(line => `  ${line}`), ')']
      return { lines, admits: `whoever sees its row of ${to.table.name}` }
    }
  }

  const owner = model.references.find(isOwner)
  const ways = [
    ...(owner ? [{ lines: [`${dialect.name(owner.column.name)} = :id`], admits: 'the owner' }] : []),
    ...(membership ? [memberRule(membership, dialect)] : []),
  ]
  if (ways.length === 0) return undefined
  const privacy = restrictions.privacyOf(model)
  // What is open within a team or a project is not open to all.
  const isInside = containers.length > 0 || model.columns.some(isTenantKey)
  if (!isInside && privacy.doubts.length === 0 && privacy.marks.some(({ column }) => OPEN_OR_NOT.test(column.words))) {
    const lines = joinedLines(clausesOf(privacy, dialect), 'AND')
    ways.push({
      lines: lines.length > 1 ? ['(', ...lines, ')'] : [lines.join().trim()],
      admits: 'anyone if it is public',
    })
  }
  const lines = joinedLines(ways, 'OR')
  const admits = new Intl.ListFormat('en-GB').format(ways.map(way => way.admits))
  const [state] = CONTAINER.test(model.noun) ? numberedStatesOf(model) : []
  if (!state) return { lines: lines.map(line => line.slice(2)), admits }
  // Another number may stand for an archived project, which not even its members can open.
  const usual = ordinaryValueOf(state)
  if (usual === undefined) return undefined
  return {
    lines: [`${dialect.name(state.name)} = ${usual} AND (`, ...lines, ')'],
    admits: `${admits}, while ${state.name} has its usual value`,
  }
}

/** The lowest number, if most rows have it too. */
function ordinaryValueOf({ values }: Column): number | undefined {
  const lowest = Math.min(...values.map(Number))
  return values.filter(value => Number(value) === lowest).length > values.length / 2 ? lowest : undefined
}

interface Membership {
  group: Reference
  user: Reference
}

function memberRule({ group, user }: Membership, { name, table }: Dialect): Rule {
  const groups = `SELECT ${name(group.column.name)} FROM ${table(group.from.table)} WHERE ${name(user.column.name)} = :id`
  return { lines: [`${name(group.keys.join())} IN (${groups})`], admits: `those in ${group.from.table.name}` }
}

/** The one table that does nothing but say which users belong to a model's rows. */
function membershipOf(model: Model): Membership | undefined {
  const found = model.referrers.flatMap(group => {
    const { from } = group
    const user = from.references.find(own => isToUser(own) && /^(uid|(user|member)_id)$/.test(own.column.words))
    const isPair = parentsOf(from).every(own => own === group || isToUser(own) || endingIn('role').test(own.to.noun))
    if (!user || user === group || !isPair || !group.canBeFollowed || group.keys.length > 1) return []
    const isBare = ownColumnsOf(from).every(
      own => from.key.includes(own) || STAMP.test(own.words) || own.words === 'role',
    )
    const isJoinedSo = [
      `${model.noun}_user`,
      `${model.name}_user`,
      `user_${model.noun}`,
      `users_${model.noun}`,
    ].includes(from.noun)
    const isGroup = CONTAINER.test(model.noun) || endingIn('team group').test(model.noun)
    const isPlain = marksOf(from).marks.length === 0 && !from.allColumns.some(({ words }) => CONDITIONAL.test(words))
    return isPlain && (MEMBERSHIP.test(from.noun) || (isJoinedSo && isBare && isGroup)) ? [{ group, user }] : []
  })
  return found.length === 1 && model.noun !== 'user' ? found[0] : undefined
}

/** A row that is one to one with a user is about that user, as a customer is. */
function isOwner(reference: Reference): boolean {
  const { column } = reference
  return isToUser(reference) && /^(user|owner)_id$/.test(column.words) && isAlwaysSet(column) && !column.isUnique
}

function isToUser({ to, basis, canBeFollowed, keys }: Reference): boolean {
  return to.noun === 'user' && keys.length === 1 && (canBeFollowed || basis === 'foreign key')
}
