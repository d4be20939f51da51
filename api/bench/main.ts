import { readFileSync } from 'node:fs'
import { runMain } from 'citty'
import { command, configArgs, configOptions } from '../cli/command.ts'
import type { EmbeddingSettings } from '../config/embedding-settings.ts'
import { ConfigError } from '../core/errors.ts'
import { packagePath } from '../package-path.ts'
import { withCleanUp } from './clean-up.ts'
import { generate } from './generate.ts'
import { knownItems, knownItemsOfApplication } from './known-items/known-items.ts'
import { startLocalServer } from './local-server.ts'
import { meilisearch } from './meilisearch.ts'
import { compareMessages } from './messages.ts'
import { misspellings } from './misspellings.ts'
import { buildIndexes, product } from './product.ts'
import { querySets } from './queries.ts'
import { ranking, rankingByMeaning, readSciFact } from './ranking.ts'
import { table } from './report.ts'
import { rounding } from './rounding.ts'
import { ROW_SECURITY_HEADER, rowSecurity } from './row-security.ts'
import { saikiFile } from './saiki-file.ts'
import { AFTER_START_HEADER, firstTypo, manySources } from './small-cases.ts'
import { atRest, onMoreRows, whileWriting, withoutFiles } from './speed.ts'
import { visibleRules } from './visible.ts'
import { createWorkload } from './workload.ts'

/** In the order in which they run: the last two change the copy. */
const PARTS = [
  'meaning',
  'speed',
  'no-files',
  'messages',
  'sqlite',
  'relevance',
  'known-items',
  'larger',
  'small',
  'commits',
  'row-security',
  'visible',
] as const

await runMain(
  command(
    'bench',
    'Compare search with ILIKE and Meilisearch, on a copy of DATABASE_URL',
    {
      ...configArgs,
      'queries': {
        type: 'string',
        valueHint: 'FILE',
        description: 'JSON of {kind: [query]}; default: drawn from the data',
      },
      'rows': {
        type: 'string',
        valueHint: 'N',
        default: '50000',
        description: 'Rows to generate when there is no config flag',
      },
      'data': {
        type: 'string',
        valueHint: 'DIR',
        description: 'A folder with misspellings and SciFact, to measure relevance',
      },
      'embeddings-url': {
        type: 'string',
        valueHint: 'URL',
        description: 'A server to score SciFact by meaning with; its key, if any, is EMBEDDINGS_API_KEY',
      },
      'embeddings-model': { type: 'string', valueHint: 'NAME', description: 'Its model' },
      'application': {
        type: 'string',
        valueHint: 'URL',
        description: 'A further database for known items, which is set up by init alone',
      },
      'seed': { type: 'string', valueHint: 'N', default: '1', description: 'Which known items are drawn' },
      'parts': { type: 'string', valueHint: 'A,B', default: PARTS.join(), description: 'What to measure' },
      'larger': {
        type: 'string',
        valueHint: 'URL',
        description: 'A database with more rows, or "generated" for ten times',
      },
    },
    args =>
      withCleanUp(async defer => {
        const generated = args.config === undefined && args['config-dir'] === undefined
        const config = generated ? { configDir: packagePath('butler-configs') } : configOptions(args)
        const rows = Number(args.rows)
        if (!Number.isInteger(rows) || rows < 1000) throw new ConfigError('--rows must be a whole number, 1000 or more')
        const seed = Number(args.seed)
        if (!Number.isInteger(seed) || seed < 1) throw new ConfigError('--seed must be a whole number, 1 or more')
        const parts = args.parts.split(',')
        if (!parts.every(part => PARTS.some(known => known === part)))
          throw new ConfigError(`--parts takes ${PARTS.join(', ')}`)
        const embeddings = embeddingsOf(args['embeddings-url'], args['embeddings-model'], args.data)
        let url = process.env.DATABASE_URL
        if (!url && !generated) throw new ConfigError('Set DATABASE_URL to the database to measure')
        const needsWorkload = parts.some(part => part !== 'meaning')
        if (!needsWorkload && !embeddings)
          throw new ConfigError('--parts meaning needs --embeddings-url, --embeddings-model and --data')
        if (!url) {
          const server = await startLocalServer()
          defer(server.remove)
          url = server.url
        }
        if (parts.includes('meaning') && embeddings && args.data) {
          const sciFact = readSciFact(args.data)
          if (!sciFact) throw new ConfigError(`${args.data} has no scifact.jsonl`)
          console.log(`${await rankingByMeaning(sciFact, url, embeddings, defer)}\n`)
          const withKey = { ...embeddings, api_key: process.env.EMBEDDINGS_API_KEY }
          console.log(`${table(['Rounding to bytes', ''], await rounding(sciFact, withKey))}\n`)
        }
        if (!needsWorkload) return

        console.error(generated ? `Generating ${rows} rows` : 'Copying the database')
        const workload = await createWorkload(
          url,
          config,
          defer,
          generated ? client => generate(client, rows) : undefined,
        )
        const sets = await querySets(
          workload,
          args.queries ? JSON.parse(readFileSync(args.queries, 'utf8')) : undefined,
        )
        console.error('Building indexes')
        const ours = await product('butler-search', workload, defer, await buildIndexes(workload))
        const needsPeer = parts.includes('speed') || parts.includes('commits')
        const race = { workload, ours, sets, peer: needsPeer ? await meilisearch(workload, defer) : undefined }
        await workload.pool.query('CHECKPOINT').catch(() => {})

        const server = url
        const { data, larger, application } = args
        const reports: Record<Exclude<(typeof PARTS)[number], 'meaning'>, () => Promise<string>> = {
          'speed': () => atRest(race),
          'no-files': () => withoutFiles(race, defer),
          'messages': async () => table(['Message search', ''], await compareMessages(workload, ours, sets.measured)),
          'sqlite': async () => table(['Message search in SQLite', ''], await saikiFile(workload, sets, defer)),
          async 'relevance'() {
            if (data === undefined) return ''
            const figures = [...(await misspellings(data, workload, ours)), ...(await ranking(data, server, defer))]
            if (figures.length === 0) throw new ConfigError(`${data} has neither misspellings.jsonl nor scifact.jsonl`)
            return table(['Relevance', ''], figures)
          },
          async 'known-items'() {
            const own = await knownItems('Known items', workload, ours, seed)
            return application === undefined
              ? own
              : `${own}\n\n${await knownItemsOfApplication(application, seed, defer)}`
          },
          async 'larger'() {
            if (larger === undefined) return ''
            const copy = await (larger === 'generated'
              ? createWorkload(server, config, defer, client => generate(client, rows * 10))
              : createWorkload(larger, config, defer))
            return onMoreRows(race, copy, defer)
          },
          'small': async () =>
            table(AFTER_START_HEADER, [...(await firstTypo(server, defer)), ...(await manySources(server, defer))]),
          'visible': () => visibleRules(workload, sets, server, defer),
          'commits': () => whileWriting(race),
          'row-security': async () => table(ROW_SECURITY_HEADER, await rowSecurity(workload, sets, defer)),
        }
        for (const part of PARTS)
          if (part !== 'meaning' && parts.includes(part)) console.log(`${await reports[part]()}\n`)
        console.log(`Partial answers, warm-up and load included: ${ours.givenUp.join('; ') || 'none'}.`)
      }),
  ),
)

function embeddingsOf(url?: string, model?: string, data?: string): EmbeddingSettings | undefined {
  if (url === undefined && model === undefined) return undefined
  if (!url || !model || !data) throw new ConfigError('--embeddings-url, --embeddings-model and --data go together')
  return { url, model, ...(process.env.EMBEDDINGS_API_KEY && { api_key: '${EMBEDDINGS_API_KEY}' }) }
}
