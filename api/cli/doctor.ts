import { loadConfig } from '../config/load.ts'
import { languageWarnings, type Settings } from '../config/settings.ts'
import { LONGEST_VALUE } from '../core/limits.ts'
import { describeVectors } from '../index/embeddings/embedded-table.ts'
import type { IndexStatus } from '../index/status.ts'
import { withCommandTimeout } from '../installation/check.ts'
import { type DatabaseDiagnosis, diagnose, type Diagnosis, type SourceDiagnosis } from '../installation/diagnose.ts'
import { diagnoseMeaning, type MeaningDiagnosis } from '../installation/diagnose-meaning.ts'
import { megabytes } from '../installation/indexing.ts'
import { Installation } from '../installation/installation.ts'
import { createRoleStatement, grantStatements } from '../stores/postgres/administration.ts'
import { accessOf, asArgs, command, configArgs, configOptions } from './command.ts'
import { inert } from './terminal.ts'
import { diagnoseCaller } from '../installation/diagnose-caller.ts'

const MOST_NAMED_ROWS = 10
const SUGGESTED_ROLE = 'butler_search'

export const doctor = command(
  'doctor',
  'Check every source, and say how to fix it',
  {
    role: { type: 'string', valueHint: 'NAME', description: 'The role to write GRANT statements for' },
    ...asArgs,
    ...configArgs,
  },
  async args => {
    const config = loadConfig(configOptions(args))
    const { timeout_ms: timeoutMs } = config.settings
    const access = args.as === undefined ? undefined : accessOf(args.as)
    // The report has all that would be logged.
    const installation = new Installation(
      withCommandTimeout(config),
      { warn() {}, error() {} },
      { files: 'none', isCommand: true },
    )
    const examine = async () =>
      [
        await diagnose(installation),
        await diagnoseMeaning(installation),
        access && (await diagnoseCaller(installation, access)),
      ] as const
    const [diagnosis, meaning, caller = []] = await examine().finally(() => installation.close())
    const failures =
      diagnosis.databases.flatMap(({ sources }) => sources).filter(source => source.failure).length +
      diagnosis.brokenButlers.length +
      caller.filter(({ hasFailed }) => hasFailed).length +
      (meaning?.problems.length ?? 0)
    const sections = [
      ...diagnosis.databases.map(database => databaseSection(database, timeoutMs)),
      caller.length > 0 ? ['What this caller gets', ...caller.map(({ name, gets }) => `  ${name}: ${gets}`)] : [],
      languageWarnings(config.settings).map(warning => `Note: ${warning}.`),
      meaningSection(meaning, config.settings),
      linksSection(config.settings),
      skillsSection(diagnosis),
      diagnosis.brokenButlers.flatMap(problem => `Skipped a butler: ${problem}`.split('\n')),
      grantsSection(diagnosis, args.role),
      [failures > 0 ? `Searches would be incomplete: ${failures} to fix.` : 'Every source answers.'],
    ]
    console.log(
      sections
        .filter(lines => lines.length > 0)
        .map(lines => lines.map(inert).join('\n'))
        .join('\n\n'),
    )
    if (failures > 0) process.exitCode = 1
  },
)

function databaseSection({ name, address, sources }: DatabaseDiagnosis, timeoutMs: number): string[] {
  const width = Math.max(...sources.map(source => nameOf(source).length))
  return [
    address ? `${name}, as ${address.user}` : name,
    ...sources.map(source => `  ${stateOf(source).padEnd(11)}  ${nameOf(source).padEnd(width)}  ${detailOf(source)}`),
    ...new Set(sources.flatMap(source => (source.failure ? `  Fix: ${fixFor(source)}` : []))),
    ...sources.flatMap(source => warningsFor(source, timeoutMs)),
  ]
}

function warningsFor(source: SourceDiagnosis, timeoutMs: number): string[] {
  const warnings = source.unreadable.map(
    ({ schema, name }) =>
      `misses some rows, as the role may not read ${schema}.${name}. Run the GRANT statements below.`,
  )
  for (const status of source.indexes) {
    if (status.state === 'not indexed')
      warnings.push(`has no index, so only literal search is complete: ${status.reason}.`)
    else if (status.cutIds.length > 0) warnings.push(describeCutRows(status.cutIds))
  }
  if (!source.failure && source.tookMs > timeoutMs)
    warnings.push(`took ${source.tookMs} ms. If the server is always this slow, raise timeout_ms.`)
  return warnings.map(warning => `  Warning: ${nameOf(source)} ${warning}`)
}

function nameOf({ butler, category }: SourceDiagnosis): string {
  return `${butler} / ${category}`
}

function stateOf({ failure, tables }: SourceDiagnosis): string {
  return failure?.reason ?? (tables?.length ? 'found' : 'absent')
}

function detailOf({ failure, tables = [], indexes }: SourceDiagnosis): string {
  if (failure) return failure.message
  if (tables.length === 0) return 'has no table here, which is allowed'
  const names = new Set(tables.map(({ schema, name }) => `${schema}.${name}`))
  return `${[...names].join(', ')} (${[...new Set(indexes.map(describeIndex))].join('; ')})`
}

function describeIndex(status: IndexStatus): string {
  if (status.state === 'not indexed') return 'not indexed'
  if (status.restriction) return `each caller has an index of their own: ${status.restriction}`
  const { state, rowCount, bytes, syncMs } = status
  return `indexed ${state}: ${rowCount} rows, ${megabytes(bytes)}, a sync takes ${Math.ceil(syncMs)} ms`
}

function describeCutRows(ids: string[]): string {
  const named =
    ids.slice(0, MOST_NAMED_ROWS).join(', ') +
    (ids.length > MOST_NAMED_ROWS ? ` and ${ids.length - MOST_NAMED_ROWS} more` : '')
  return `has rows with a value of over ${LONGEST_VALUE} characters, of which only the start is searched: ${named}.`
}

function fixFor({ failure, tables, configured }: SourceDiagnosis): string {
  const connection = 'DATABASE_URL, the POSTGRES_ variables or the url in the settings'
  if (failure?.fix) return failure.fix
  switch (failure?.reason) {
    case 'unreachable':
      return `start the server, or correct its host, port and sslmode in ${connection}.`
    case 'timeout':
      return 'look for a lock or an overloaded server in pg_stat_activity, or raise timeout_ms.'
    case 'denied':
      return tables
        ? 'run the GRANT statements below.'
        : `correct the user and password in ${connection}, or run the GRANT CONNECT below; then run doctor again.`
    case 'missing':
      if (!tables) return `correct the database's name in ${connection}, or in the butler's [butler.db].`
      return configured
        ? 'expected table = "schema.table" and column names as the catalog spells them, without SQL quotes.'
        : 'check that this is the right database and that [butler.db] has the right schema, or run the migrations.'
    default:
      return "correct the source's settings, such as its where or time, as its message says."
  }
}

function meaningSection(meaning: MeaningDiagnosis | undefined, { embeddings }: Settings): string[] {
  if (!embeddings) return []
  if (!meaning) return ['Note: no source has semantic = true, so [embeddings] is not used.']
  const { server, tables, nonsenseSimilarity, problems } = meaning
  const answers = server ? `: vectors of ${server.dimensions} numbers, in ${server.tookMs} ms` : ''
  return [
    `Search by meaning, with ${embeddings.model} at ${new URL(embeddings.url).host}${answers}`,
    ...problems.map(problem => `  Fix: ${problem}`),
    ...tables.map(({ name, status }) => `  ${name}  ${describeVectors(status)}`),
    ...(tables.some(({ status }) => status?.waiting !== 0)
      ? ['  Tip: "butler-search index" embeds what is missing. A running server does so in the background.']
      : []),
    ...(nonsenseSimilarity === undefined
      ? []
      : [
          `  Tip: with min_similarity = ${nonsenseSimilarity}, most nonsense finds no row by meaning. It is now ${embeddings.min_similarity ?? 0}.`,
        ]),
  ]
}

function linksSection({ sources, categories }: Settings): string[] {
  const unlinked = sources.flatMap(source =>
    'preset' in source || (categories[source.category]?.link ?? source.link) ? [] : source.category,
  )
  if (unlinked.length === 0) return []
  return [
    `Note: there is no link for ${[...new Set(unlinked)].join(', ')}, so Enter opens no page.`,
    '  Fix: set "link" on the source, or write <butler-search preview-unlinked> to show the record in the palette.',
  ]
}

function skillsSection({ skills }: Diagnosis): string[] {
  const lines = skills.flatMap(({ butler, count, problems }) => [
    `  ${'found'.padEnd(11)}  ${butler} / skills  ${count}`,
    ...problems.map(problem => `  ${'skipped'.padEnd(11)}  ${problem}`),
  ])
  return lines.length > 0 ? ['Skill files', ...lines] : []
}

/** For the role that was refused, if one was; else for a new one that could take the present one's place. */
function grantsSection(diagnosis: Diagnosis, chosenRole: string | undefined): string[] {
  const databases = diagnosis.databases.flatMap(({ address, ...rest }) => (address ? { ...rest, address } : []))
  const isDenied = ({ sources }: DatabaseDiagnosis): boolean =>
    sources.some(({ failure, unreadable }) => failure?.reason === 'denied' || unreadable.length > 0)
  const denied = databases.some(isDenied)
  const grants = databases
    .filter(denied ? isDenied : ({ sources }) => sources.some(source => source.tables?.length))
    .flatMap(({ address, sources }) => [
      `  -- in the database ${address.name}`,
      ...grantStatements(
        address.name,
        sources.flatMap(source => [...(source.tables ?? []), ...source.unreadable]),
        chosenRole ?? (denied ? address.user : SUGGESTED_ROLE),
      ).map(statement => `  ${statement}`),
    ])
  if (grants.length === 0) return []
  if (denied || chosenRole) return ['What the role needs, to be run by an administrator:', ...grants]
  return [
    'A role that may read these tables and no others (give it a password with \\password in psql):',
    `  ${createRoleStatement(SUGGESTED_ROLE)}`,
    ...grants,
  ]
}
