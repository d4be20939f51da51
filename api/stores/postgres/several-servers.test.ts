// More than one machine's worth of PostgreSQL.
import { describe, expect, test } from 'vitest'
import { serverPrograms, startLocalServer } from '../../bench/local-server.ts'
import { cleanUp } from '../../testing/clean-up.ts'
import { connect } from '../../testing/database.ts'
import { FIRST_THING, startWatched, THINGS } from '../../testing/indexed.ts'
import { startRelay } from '../../testing/relay.ts'

async function startServer(options) {
  const server = await startLocalServer(['fsync=off'], options)
  cleanUp(server.remove)
  const client = await connect(server.url)
  return { ...server, port: new URL(server.url).port, sql: async text => (await client.query(text)).rows }
}

describe.runIf(serverPrograms)('on servers of their own', () => {
  test('two standbys behind one address, of which one lags, cost no rebuild and lose no row', async () => {
    const primary = await startServer()
    await primary.sql(`CREATE TABLE ${THINGS}; ${FIRST_THING}; INSERT INTO things (title) VALUES ('untouched')`)
    const [ahead, behind] = [
      await startServer({ replicaOf: primary.url }),
      await startServer({ replicaOf: primary.url }),
    ]
    const relay = await startRelay(ahead.url)
    const api = await startWatched(relay.url, { beside: { relay } })
    const switchTo = standby => {
      relay.port = standby.port
      relay.dropConnections()
    }
    const replayed = (standby, count) => expect.poll(() => standby.sql('TABLE things')).toHaveLength(count)
    await api.shows('needle', ['first'])
    await behind.sql('SELECT pg_wal_replay_pause()')
    relay.received = ''

    const titles = ['first']
    for (const title of ['second', 'third', 'fourth']) {
      await primary.sql(`INSERT INTO things (title, body) VALUES ('${title}', 'needle')`)
      await replayed(ahead, titles.unshift(title) + 1)
      switchTo(ahead)
      await api.shows('needle', titles)
      switchTo(behind)
      await api.shows('needle', ['first'])
    }
    await behind.sql('SELECT pg_wal_replay_resume()')
    await replayed(behind, 5)
    await api.shows('needle', titles)
    expect(relay.received).not.toContain('untouched')
    expect(api.logged).toEqual([])
  })

  test('a table whose partitions lie on two other servers is indexed, and follows their commits', async () => {
    const [front, ...backs] = [await startServer(), await startServer(), await startServer()]
    await front.sql(`CREATE EXTENSION postgres_fdw; CREATE TABLE ${THINGS} PARTITION BY LIST (id)`)
    for (const [at, back] of backs.entries()) {
      await back.sql(
        `CREATE TABLE ${THINGS}; INSERT INTO things VALUES (${at}, 'walnut ${at}', '', to_timestamp(${at}))`,
      )
      await front.sql(`
        CREATE SERVER back${at} FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host '127.0.0.1', port '${back.port}', dbname 'postgres');
        CREATE USER MAPPING FOR postgres SERVER back${at} OPTIONS (user 'postgres');
        CREATE FOREIGN TABLE part${at} PARTITION OF things FOR VALUES IN (${at}, ${at + 2}) SERVER back${at} OPTIONS (table_name 'things')`)
    }
    const api = await startWatched(front.url)
    await api.shows('walnot', ['walnut 1', 'walnut 0'], { match: 'smart' })
    await backs[0].sql(`INSERT INTO things VALUES (2, 'walnut 2', '', to_timestamp(2))`)
    await backs[1].sql(`UPDATE things SET title = 'mahogany'`)
    await api.shows('walnot', ['walnut 2', 'walnut 0'], { match: 'smart' })
    await api.shows('mahogony', ['mahogany'], { match: 'smart' })
    await backs[1].sql('DELETE FROM things')
    await api.shows('mahog', [])
  })
})
