// Made-up text for when the benchmark is given no database: invented words, as unevenly common as real ones.
import type pg from 'pg'
import { BUTLERS, butlerTables } from '../../demo/database/schema.ts'
import { seededRandom } from './random.ts'

const STARTS = 'b c d f g h k l m n p r s t v w st tr pl ch th'.split(' ')
const VOWELS = 'a e i o u a e i ea ou é'.split(' ')
const ENDS = ['', '', '', 'n', 'r', 's', 't', 'l', 'ng']
const WORDS = 40_000
const BATCH = 2000

export async function generate(client: pg.ClientBase, rows: number): Promise<void> {
  const { next, pick } = seededRandom()
  const syllable = (): string => pick(STARTS) + pick(VOWELS) + pick(ENDS)
  const han = (): string => String.fromCodePoint(0x4e00 + Math.floor(next() * 500))
  const vocabulary = Array.from({ length: WORDS }, (_, rank) =>
    rank % 200 === 199
      ? han() + han()
      : Array.from({ length: 1 + Math.floor(next() * Math.min(Math.log10(rank + 1), 3.5)) }, syllable).join(''),
  )
  const words = (most: number): string =>
    Array.from({ length: Math.ceil(next() * most) }, () => vocabulary[Math.floor(WORDS ** next()) - 1]).join(' ')

  const fill = async (table: string, share: number, time: string, row: (n: number) => object): Promise<void> => {
    const count = Math.ceil(rows * share)
    for (let start = 0; start < count; start += BATCH) {
      const batch = Array.from({ length: Math.min(BATCH, count - start) }, (_, offset) => ({
        ...row(start + offset),
        [time]: new Date(Date.UTC(2025, 0, 1 + 365) - (1 - (start + offset) / count) * 3e10),
      }))
      const columns = Object.keys(batch[0] ?? {}).join()
      const select = `SELECT ${columns} FROM json_populate_recordset(NULL::${table}, $1)`
      await client.query(`INSERT INTO ${table} (${columns}) ${select}`, [JSON.stringify(batch)])
    }
  }

  await client.query(BUTLERS.map(butler => butlerTables(butler)).join(''))
  for (const butler of BUTLERS) {
    await fill(`${butler}.sessions`, 0.18, 'started_at', () => ({ prompt: words(20), result: words(80) }))
    await fill(`${butler}.state`, 0.003, 'updated_at', n => ({ key: `${words(1)}_${n}`, value: { note: words(20) } }))
  }
  await fill('health.research', 0.11, 'updated_at', () => ({ title: words(14), content: words(400), tags: [words(1)] }))
  await fill('general.entities', 0.08, 'updated_at', () => ({
    title: words(4),
    data: { about: words(50) },
    tags: [words(1)],
  }))
  const id = (n: number): string => n.toString(16).padStart(32, '0')
  await fill('relationship.contacts', 0.06, 'updated_at', n => ({
    id: id(n),
    first_name: words(1),
    last_name: words(1),
  }))
  await fill('relationship.notes', 0.018, 'created_at', n => ({ contact_id: id(n * 3), body: words(200) }))
}
