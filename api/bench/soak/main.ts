import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import { runMain } from 'citty'
import pg from 'pg'
import { command } from '../../cli/command.ts'
import { loadConfig } from '../../config/load.ts'
import { ConfigError } from '../../core/errors.ts'
import { index } from '../../installation/indexing.ts'
import { Installation } from '../../installation/installation.ts'
import { packagePath } from '../../package-path.ts'
import { withCleanUp } from '../clean-up.ts'
import { generate } from '../generate.ts'
import { serverPrograms, startLocalServer } from '../local-server.ts'
import { percentile } from '../measure.ts'
import { drawQueries } from '../queries.ts'
import { seededRandom } from '../random.ts'
import { figure, table } from '../report.ts'
import { serve } from '../serve.ts'
import { createWorkload, scratchFolder, settingsFile } from '../workload.ts'
import { type Counts, type Probe, runClient, send } from './clients.ts'
import { runWriter, type WriteCounts } from './writer.ts'

const CLIENTS = 32
const RESTART_EVERY_MS = 30_000
const GENERATED_ROWS = 50_000
const CONNECTIONS = `SELECT count(*) FILTER (WHERE state = 'idle')::int AS idle, count(*) FILTER (WHERE state <> 'idle')::int AS busy
  FROM pg_stat_activity WHERE application_name = 'butler-search'`

await runMain(
  command(
    'soak',
    'Search from many clients while one of two throwaway database servers keeps restarting, and both are written to',
    {
      'config-dir': {
        type: 'string',
        valueHint: 'DIR',
        description: 'Butlers whose data is in DATABASE_URL; default: generated data',
      },
      'seconds': { type: 'string', valueHint: 'N', default: '300', description: 'How long' },
    },
    args =>
      withCleanUp(async defer => {
        const original = args['config-dir'] && process.env.DATABASE_URL
        if (args['config-dir'] && !original) throw new ConfigError('Set DATABASE_URL to the database to copy')
        if (!(Number(args.seconds) >= 10)) throw new ConfigError('--seconds must be 10 or more')
        const configDir = args['config-dir'] ?? packagePath('butler-configs')
        const folder = scratchFolder(defer)

        console.error('Filling a server, and copying it')
        const steady = await startLocalServer()
        defer(steady.remove)
        const workload = await createWorkload(steady.url, { configDir }, defer, async client => {
          if (!original) return generate(client, GENERATED_ROWS)
          const run = (program: string, ...flags: string[]): Promise<unknown> =>
            promisify(execFile)(join(serverPrograms ?? '', program), flags)
          const name = (await client.query<{ name: string }>('SELECT current_database() AS name')).rows[0]?.name ?? ''
          await run('pg_dump', '--format=custom', '--compress=0', '--file', join(folder, 'dump'), original)
          await run(
            'pg_restore',
            '--no-owner',
            '--no-acl',
            '--dbname',
            new URL(name, steady.url).href,
            join(folder, 'dump'),
          )
        })
        const queries = Object.values(await drawQueries(workload, 50, 1)).flat()
        await workload.engine.close()
        const restarted = await startLocalServer([], { replicaOf: steady.url })
        defer(restarted.remove)
        const urls = [workload.url, new URL(new URL(workload.url).pathname, restarted.url).href]
        await ask(restarted.url, 'SELECT pg_promote()')

        const butlers = workload.engine.installation.confirmed().butlers.filter((_, place) => place % 2 === 1)
        const settings = { butlers: Object.fromEntries(butlers.map(name => [name, { url: urls[1] }])) }
        const config = { ...workload.config, config: settingsFile(settings, defer) }
        console.error('Building indexes')
        const installation = new Installation(loadConfig(config), console, { files: 'existing', jobs: 2 })
        const problems = await index(installation).finally(() => installation.close())
        if (problems.length > 0) throw new Error(problems.join('\n'))
        const server = await serve(config, defer)
        const written = workload.tables
          .filter(({ category }) => category === 'sessions')
          .slice(0, 2)
          .map(({ butler, description }) => ({
            url: urls[butlers.includes(butler) ? 1 : 0] as string,
            butler,
            schema: description.table.schema,
          }))
        const probes = queries.map(probeFor)
        for (const probe of probes) probe.expected = (await send(server.url, probe)).answer
        const sound = probes.filter(({ expected }) => expected?.degraded?.length === 0 && !expected.incomplete)

        console.error(
          `Soaking with ${sound.length} of ${probes.length} requests; ${butlers.join(' and ')} are on the server that restarts`,
        )
        const end = performance.now() + Number(args.seconds) * 1000
        const until = async (everyMs: number, task: () => Promise<unknown>): Promise<void> => {
          for (let due = performance.now() + everyMs; due < end; due += everyMs)
            await sleep(Math.max(due - performance.now(), 0)).then(task)
        }
        const counts: Counts = {
          'abandoned': 0,
          'whole and right': 0,
          'degraded, and saying so': 0,
          'refused as busy': 0,
          'wrong or silently partial': 0,
          'other statuses and failed requests': 0,
        }
        const writes: WriteCounts = { 'writes that the next search showed': 0, 'writes that it missed in silence': 0 }
        const memory: number[] = []
        let restarts = 0
        const random = seededRandom()
        const [times] = await Promise.all([
          Promise.all(Array.from({ length: CLIENTS }, () => runClient(server.url, sound, end, counts, random))),
          until(RESTART_EVERY_MS, () =>
            restarted
              .stop()
              .then(restarted.start)
              .then(() => restarts++),
          ),
          until(1000, async () => memory.push(await server.memory())),
          ...written.map(target => runWriter(server.url, target, end, writes)),
        ])

        await sleep(3000)
        const connections = await Promise.all(urls.map(url => ask<{ idle: number; busy: number }>(url, CONNECTIONS)))
        const fifths = [0, 1, 2, 3, 4].map(part =>
          Math.max(...memory.slice((memory.length * part) / 5, (memory.length * (part + 1)) / 5)),
        )
        console.log(
          table(
            ['Soak', ''],
            [
              ['restarts', String(restarts)],
              ...Object.entries({ ...counts, ...writes }).map(([name, count]) => [name, String(count)]),
              [
                'p50 / p95 of whole answers, ms',
                [0.5, 0.95].map(share => figure(percentile(times.flat(), share))).join(' / '),
              ],
              ['highest memory in each fifth of the run, MB', fifths.map(bytes => figure(bytes / 1e6)).join(', ')],
              [
                'connections 3 s later, on each server',
                connections.map(own => `${own?.idle} idle and ${own?.busy} busy`).join('; '),
              ],
              ['still running', server.isRunning() ? 'yes' : 'no'],
            ],
          ),
        )
        const faults =
          writes['writes that it missed in silence'] +
          counts['wrong or silently partial'] +
          counts['other statuses and failed requests']
        if (faults > 0 || !server.isRunning() || connections.some(own => own?.busy)) process.exitCode = 1
      }),
  ),
)

/** Mostly the palette's searches, and some through the other doors. */
function probeFor(q: string, place: number): Probe {
  if (place % 10 === 0) return { path: '/mg', body: { op: 'search', query: q, limit: 10 } }
  if (place % 10 === 1) return { path: `/api/search/messages?${new URLSearchParams({ q })}` }
  return { path: `/api/search?${new URLSearchParams({ q, match: place % 2 ? 'smart' : 'literal' })}` }
}

async function ask<Row extends pg.QueryResultRow>(url: string, text: string): Promise<Row | undefined> {
  const client = new pg.Client(url).on('error', () => {})
  await client.connect()
  return (await client.query<Row>(text).finally(() => client.end())).rows[0]
}
