// Which table a column refers to: as a foreign key declares, or as its name suggests and its values bear out.
import type { ForeignKey, SurveyedTable, Surveyor } from '../core/survey.ts'
import type { Column } from './columns.ts'
import { canRead, isTenantKey, type Model, type Reference, TENANT_KEY } from './models.ts'
import { endingIn, snakeCase } from './names.ts'

type Target = Omit<Reference, 'from' | 'column' | 'isTenancy'>

/** What a user is to a row. */
const ROLE = endingIn(`uid owner author creator poster publisher reporter requester reviewer sender uploader assignee
  assigned_to \\w+ed_by`)
/** With no foreign key to prevent it, a few rows outlive their parents. */
const LEAST_FOUND = 0.8

/** Fills in each model's `references` and `referrers`. */
export async function connect(models: Model[], surveyor: Surveyor): Promise<void> {
  for (const from of models) {
    for (const column of from.columns) {
      const declared = foreignKeyOn(column, from.table)
      const target = declared ? declaredTarget(declared, from, models) : await guess(column, from, models, surveyor)
      if (!target) continue
      const reference = { ...target, from, column, isTenancy: false }
      from.references.push(reference)
      target.to.referrers.push(reference)
    }
  }
  for (const { referrers } of models) {
    const byTenantKey = referrers.filter(({ column }) => isTenantKey(column))
    // In a small database, an account or a company is more likely just a parent.
    const isEverywhere = byTenantKey.length >= Math.max(5, models.length / 2)
    for (const reference of byTenantKey)
      reference.isTenancy = isEverywhere || reference.column.words.startsWith('tenant')
  }
}

/** The references that a path such as `order_id.customer_id.name` leads through. */
export function referencesOn(path: string, model: Model): Reference[] {
  if (canRead(model, [path])) return []
  const first = model.references.find(({ column }) => path.startsWith(`${column.name}.`))
  return first ? [first, ...referencesOn(path.slice(first.column.name.length + 1), first.to)] : []
}

function declaredTarget({ columns, keys, table }: ForeignKey, from: Model, all: Model[]): Target | undefined {
  const to = all.find(model => model.table.name === table.name && model.table.schema === table.schema)
  const canBeFollowed = to !== undefined && canRead(from, columns) && canRead(to, keys)
  return to && { to, columns, keys, canBeFollowed, basis: 'foreign key' }
}

/** A key of several columns goes by its last one that is not the tenant's, as `(tenant_id, order_id)` by `order_id`. */
function foreignKeyOn(column: Column, { foreignKeys }: SurveyedTable): ForeignKey | undefined {
  const having = foreignKeys.filter(({ columns }) => columns.includes(column.name))
  const single = having.find(({ columns }) => columns.length === 1)
  const [only] = having.length === 1 ? having : []
  const last = only?.columns.findLast(name => !TENANT_KEY.test(snakeCase(name)))
  return single ?? (last === column.name ? only : undefined)
}

/**
 * The first likely table that has the sample's values. A guess that is not borne out lends no name, but a row is still
 * hidden with its parent: a wrong guess then only leaves out more.
 */
async function guess(column: Column, from: Model, all: Model[], surveyor: Surveyor): Promise<Target | undefined> {
  // Some applications write 0 or -1 for none.
  const values = [...new Set(column.values)].filter(value => !/^(0|-\d+)$/.test(value))
  const targets = likelyTargets(column, from, all)
  for (const target of targets) {
    const { to, keys, basis } = target
    const found = values.length > 0 ? await surveyor.countFound(to.table, keys.join(), values) : undefined
    const isBorneOut = values.length > 0 ? (found ?? 0) >= LEAST_FOUND * values.length : basis === 'its name'
    // `[references]` has no way to write a name with a dot.
    const names = [from.table.schema, from.table.name, column.name, to.table.name, ...keys]
    if (isBorneOut) return { ...target, canBeFollowed: !names.some(name => name.includes('.')) }
    if (found === undefined) break
  }
  return targets[0]
}

function likelyTargets({ name, words, kind }: Column, from: Model, all: Model[]): Target[] {
  const stem = /^(.+)_id$/.exec(words)?.[1] ?? (/^uid$|ed_by$/.test(words) ? words : undefined)
  // A table's own key may be called `order_id`.
  if (stem === undefined || stem === from.noun) return []
  const fitting = all.filter(
    ({ table, key }) =>
      table.schema === from.table.schema && !table.isView && key.length === 1 && key[0]?.kind === kind,
  )
  const called = (...nouns: string[]): Model[] => nouns.flatMap(noun => fitting.filter(model => model.noun === noun))
  const last = stem.split('_').at(-1) ?? stem
  const speltOut = fitting.filter(({ noun }) => last.length >= 3 && noun.startsWith(last) && !noun.includes('_'))

  // An issue's `status_id` is of `issue_statuses`, and the `page_id` of `wiki_contents` is of `wiki_pages`.
  const named = called(`${from.noun}_${stem}`, `${from.noun.split('_')[0]}_${stem}`, stem)
  const hinted = [
    // As in `fixed_version_id` and `repo_id`.
    ...called(last),
    ...(speltOut.length === 1 ? speltOut : []),
    ...(ROLE.test(stem) ? called('user') : []),
    // With no table of their own, organisations are a type of user.
    ...called('user').filter(
      user => /^org(ani[sz]ation)?$/.test(stem) && user.columns.some(own => own.words === 'type'),
    ),
  ]
  const isPolymorphic = from.columns.some(other => other.words === `${stem}_type`)
  // `team_user.user_id` and `team_repo.repo_id` lead to what is joined, and not to another join.
  const isJoinOf = ({ noun, columns }: Model): boolean => noun !== stem && columns.some(own => own.words === words)
  return [...new Set(isPolymorphic ? called(stem) : [...named, ...hinted])]
    .filter(to => to !== from && (to.key[0]?.words === words || !isJoinOf(to) || !to.noun.endsWith(`_${stem}`)))
    .map(to => ({
      to,
      columns: [name],
      keys: to.key.map(key => key.name),
      canBeFollowed: false,
      basis: named.includes(to) ? 'its name' : 'a hint',
    }))
}
