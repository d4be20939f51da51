// A proposal as a butler-search.toml, and what its reader should be told.
import { stringify } from 'smol-toml'
import type { TableName } from '../core/description.ts'
import { joinedLines } from './conditions.ts'
import type { Filter } from './filters.ts'
import { fullName } from './models.ts'
import type { Field } from './parents.ts'
import type { Proposal, ProposedChild, ProposedSource, ProposedTable } from './propose.ts'

const WIDTH = 116

/** Line by line. A name in a comment may hold any character, so the caller makes each line inert. */
export function settingsLines(proposal: Proposal, origins = proposal.origins, url?: string): string[] {
  const leftOut = leftOutLines(proposal)
  const sections = [
    adviceLines(proposal).map(comment),
    [
      '# The pages that may search. Whoever can use them can find all that is listed below.',
      ...(origins ? assignments({ allow_origins: origins }) : ['# allow_origins = ["http://localhost:8000"]']),
    ],
    referenceLines(proposal),
    ...proposal.sources.flatMap(source => [sourceLines(source, url), ...source.children.map(childLines)]),
    leftOut.length > 0
      ? ['Left out. To choose for yourself, run init with --tables a,b.', ...leftOut].map(comment)
      : [],
  ]
  return sections.filter(lines => lines.length > 0).flatMap((lines, place) => (place > 0 ? ['', ...lines] : lines))
}

export function adviceLines({ sources, advice }: Proposal): string[] {
  const unlinked = sources.filter(({ link }) => !link || link.doubt).map(({ category }) => category)
  const unsure = sources
    .filter(({ filters }) => filters.some(own => own.rivals?.length))
    .map(({ category }) => category)
  const narrowed = sources.filter(({ where }) => where.length > 0).map(({ category }) => category)
  const doubted = sources
    .filter(source => [source, ...source.children].some(({ doubts }) => doubts.length > 0))
    .map(({ category }) => category)
  const ruled = sources.filter(({ visible, hasTenant }) => visible && !hasTenant).map(({ category }) => category)
  const which = unlinked.length === sources.length ? 'any category' : unlinked.join(', ')
  const attribute = unlinked.length > 0 ? ' preview-unlinked' : ''
  return [
    ...(unlinked.length > 0
      ? wrap(`No link is known for ${which}. Until you set "link", Enter shows the record in the palette.`)
      : []),
    ...(advice ? wrap(advice) : []),
    ...(unsure.length > 0
      ? wrap(`Several paths lead to a tenant from ${unsure.join(', ')}. Check their filters.`)
      : []),
    ...(narrowed.length > 0
      ? wrap(`Deleted, draft and private rows are left out of ${narrowed.join(', ')}. A comment at each says which.`)
      : []),
    ...(doubted.length > 0
      ? wrap(`Some such rows may still be found in ${doubted.join(', ')}. See the comments there.`)
      : []),
    ...(ruled.length > 0
      ? wrap(`Check "visible" in ${ruled.join(', ')}. A token finds rows there only if it has "user": {"id": …}.`)
      : []),
    ...(ruled.some(category => narrowed.includes(category))
      ? wrap(
          'An open server and the API key skip "visible", so private rows are left out for their own users too. ' +
            'Once every caller has a token, take the tests of privacy that "visible" covers out of "where" and "path_where".',
        )
      : []),
    'Run "butler-search serve", and add this to your pages:',
    `  <script src="http://127.0.0.1:4180/butler-search.js"></script><butler-search${attribute}></butler-search>`,
  ]
}

/** By reason. */
export function leftOutLines({ leftOut }: Proposal): string[] {
  return [...new Set(leftOut.map(({ reason }) => reason))].flatMap(reason => [
    `${reason.charAt(0).toUpperCase()}${reason.slice(1)}:`,
    ...wrap(leftOut.flatMap(own => (own.reason === reason ? own.table : [])).join(', ')).map(line => `  ${line}`),
  ])
}

function referenceLines({ references }: Proposal): string[] {
  const pairs = references.map(({ from, column, to, keys }) => [
    `${fullName(from.table)}.${column.name}`,
    `${fullName(to.table)}.${keys.join()}`,
  ])
  const note =
    'The database does not declare these. They go by the names of columns, and no sampled rows speak against them.'
  return pairs.length > 0 ? [comment(note), '[references]', ...assignments(Object.fromEntries(pairs))] : []
}

function sourceLines(source: ProposedSource, url: string | undefined): string[] {
  const { category, label, id, number, title, subtitle, fields, filters, time, inactive, link } = source
  const suggested = assignments({ link: link?.template ?? `/${category}/{id}` })[0]
  return [
    '[[sources]]',
    ...assignments({
      category,
      label,
      url,
      ...tableSettings(source.table),
      id: oneOrList(id),
      number,
      title: oneOrList(pathsOf(title)),
      subtitle: subtitle.map(part => oneOrList(pathsOf(part)) ?? []),
      fields: pathsOf(fields),
    }),
    ...filterLines(filters),
    ...filters.flatMap(choiceLines),
    ...filters.flatMap(rivalLines).map(comment),
    ...assignments({ time }),
    ...sqlLines('inactive', inactive ? [inactive] : []),
    ...whereLines(source),
    ...pathWhereLines(source),
    ...visibleLines(source),
    ...formatLines([...title, ...fields]),
    link && !link.doubt ? `${suggested}` : comment(`${suggested}${link ? `  # ${link.doubt}` : ''}`),
    ...withheldLines(source),
  ]
}

function childLines(child: ProposedChild): string[] {
  const { table, parent, fields, filters, time } = child
  return [
    '[[sources.children]]',
    ...assignments({ ...tableSettings(table), parent: oneOrList(parent), fields: pathsOf(fields), time }),
    ...(filters.length > 0 ? [comment("Only rows of their parent's tenant count. To count all, remove filters.")] : []),
    ...filterLines(filters),
    ...whereLines(child, child.ofParent),
    ...formatLines(fields),
    ...withheldLines(child),
  ]
}

function whereLines({ where, doubts }: ProposedTable, ofParent?: string): string[] {
  const clauses = [...(ofParent ? [{ lines: [ofParent] }] : []), ...where]
  const leftOut = where.map(({ leavesOut }) => leavesOut).join('; ')
  const which = clauses.length > 1 ? 'their part of where' : 'where'
  const notes = [
    ...doubts.map(doubt => `Check: ${doubt}. Leave such rows out in where.`),
    ...(where.length > 0 ? [`Left out: ${leftOut}. To find them, remove ${which}.`] : []),
  ]
  return [...notes.flatMap(wrap).map(comment), ...sqlLines('where', joinedLines(clauses, 'AND'))]
}

function visibleLines({ visible, hasTenant }: ProposedSource): string[] {
  if (!visible) {
    const note =
      'init cannot tell who may see these. A token with "user" finds none, until you set visible or unfiltered.'
    return [comment(note)]
  }
  const { lines, admits } = visible
  const setting = sqlLines(
    'visible',
    lines.map(line => `  ${line}`),
  )
  if (hasTenant) return [...wrap(`To show a tenant's rows only to ${admits}:`), ...setting].map(comment)
  return [...wrap(`Seen by ${admits}, whatever their role.`).map(comment), ...setting]
}

function sqlLines(key: string, lines: string[]): string[] {
  // A literal string spares SQL's quotes their backslashes, but has no way to write these.
  const canBeLiteral = !lines.some(line => /'''|[\p{C}\p{Zl}\p{Zp}]/u.test(line))
  if (lines.length > 1 && canBeLiteral) return [`${key} = '''`, ...lines, "'''"]
  const sql = onOneLine(lines)
  return sql && canBeLiteral && !sql.includes("'") ? [`${key} = '${sql}'`] : assignments({ [key]: sql })
}

function pathWhereLines({ pathWhere }: ProposedSource): string[] {
  const entries = pathWhere.map(({ table, where }): [string, string] => [
    fullName(table),
    onOneLine(joinedLines(where, 'AND')),
  ])
  const note = 'Hidden rows of these tables lend no name. To show it, remove the table here.'
  return entries.length > 0 ? [comment(note), ...inlineTable('path_where', entries)] : []
}

function onOneLine(lines: string[]): string {
  return lines.map(line => line.trim()).join(' ')
}

function tableSettings(table: TableName): Record<string, string> {
  return table.schema.includes('.') ? { schema: table.schema, table: table.name } : { table: fullName(table) }
}

function filterLines(filters: Filter[]): string[] {
  return filters.every(({ name, path }) => name === path)
    ? assignments({ filters: filters.map(({ name }) => name) })
    : inlineTable(
        'filters',
        filters.map(({ name, path }) => [name, path]),
      )
}

function choiceLines({ name, choices = {} }: Filter): string[] {
  const [key] = stringify({ [name]: 0 }).split(/ = 0\s*$/)
  return inlineTable(`choices.${key}`, Object.entries(choices))
}

function rivalLines({ name, path, rivals = [] }: Filter): string[] {
  return rivals.length > 0
    ? wrap(`Check whose rows these are: ${name} goes by ${path}, and could by ${rivals.join(' or ')}.`)
    : []
}

function formatLines(fields: Field[]): string[] {
  return inlineTable(
    'formats',
    fields.map(({ path, format }) => [path, format]),
  )
}

/** On one line, so that what a user adds below it still belongs to the source. */
function inlineTable(key: string, entries: [string, string | undefined][]): string[] {
  const members = assignments(Object.fromEntries(entries))
  return members.length > 0 ? [`${key} = { ${members.join(', ')} }`] : []
}

function withheldLines({ withheld }: ProposedTable): string[] {
  return [...new Set(withheld.map(({ withheldAs }) => withheldAs))].flatMap(reason => {
    const names = withheld.filter(({ withheldAs }) => withheldAs === reason).map(({ name }) => name)
    const looks = reason === 'private' ? reason : `like ${reason}`
    return wrap(`Left out, as they look ${looks}: ${names.join(', ')}. To search one, add it to fields.`).map(comment)
  })
}

function assignments(settings: Record<string, string | (string | string[])[] | undefined>): string[] {
  return Object.entries(settings).flatMap(([key, value]) => (value?.length ? stringify({ [key]: value }).trim() : []))
}

function pathsOf(fields: Field[]): string[] {
  return fields.map(({ path }) => path)
}

function oneOrList(names: string[]): string | string[] | undefined {
  return names.length === 1 ? names[0] : names
}

function comment(line: string): string {
  return `# ${line}`
}

function wrap(text: string): string[] {
  return text.match(new RegExp(String.raw`\S.{0,${WIDTH - 1}}(?= |$)|\S+`, 'gs')) ?? []
}
