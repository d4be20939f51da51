// The demo dashboard's own backend: the pages that search results lead to.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Pool } from 'pg'
import { BUTLERS } from '../database/schema.ts'
import type { Entry, Page } from '../page.ts'

interface Kind {
  owner?: string
  /** Selects `id`, `heading`, `text` and `time`, and a record's `details` as its name, its text and perhaps an id. */
  select: (butler: string) => string
}

interface Row {
  id: string | null
  heading: string
  text: string | null
  time: Date
  details: [name: string, text: string | null, id?: string][]
}

const TAGS = `(SELECT string_agg(tag, ', ') FROM jsonb_array_elements_text(tags) AS tag)`

const KINDS: Record<string, Kind> = {
  sessions: {
    select: butler => `SELECT id::text, prompt AS heading, result AS text, started_at AS time,
      ARRAY[['Prompt', prompt], ['Result', result]] AS details FROM ${butler}.sessions`,
  },
  contacts: {
    owner: 'relationship',
    select:
      () => `SELECT id::text, concat_ws(' ', first_name, last_name) AS heading, company AS text, updated_at AS time,
      ARRAY[['Company', company::text], ['Notes', (SELECT string_agg(body, chr(10) ORDER BY created_at DESC)
        FROM relationship.notes WHERE contact_id = contacts.id)]] AS details FROM relationship.contacts`,
  },
  entities: {
    owner: 'general',
    select: () => `SELECT id::text, title AS heading, ${TAGS} AS text, updated_at AS time,
      ARRAY[['Tags', ${TAGS}]] || ARRAY(SELECT ARRAY[key, CASE key WHEN 'password' THEN '(hidden)' ELSE value END]
        FROM jsonb_each_text(data)) AS details FROM general.entities`,
  },
  research: {
    owner: 'health',
    select: () => `SELECT id::text, title AS heading, content AS text, updated_at AS time,
      ARRAY[['Note', content], ['Tags', ${TAGS}]] AS details FROM health.research`,
  },
  chats: {
    select: butler => `SELECT id::text, title AS heading, NULL AS text, created_at AS time,
      ARRAY(SELECT ARRAY[CASE role WHEN 'user' THEN 'You' ELSE butler_name END, content, id::text] FROM public.dashboard_messages
        WHERE conversation_id = chat.id ORDER BY created_at) AS details
      FROM public.dashboard_conversations AS chat WHERE butler_name = '${butler}'`,
  },
  state: {
    select: butler => `SELECT NULL AS id, key AS heading, updated_at AS time,
      CASE WHEN key LIKE '%token' THEN '(hidden)' ELSE value::text END AS text FROM ${butler}.state`,
  },
}

/** For results that are an entry of a page, and have no page of their own. */
export const ENTRY_LINKS = {
  state: { link: '/butlers/{butler}?tab=state&mark={id}' },
  skills: { link: '/butlers/{butler}?tab=skills&mark={id}' },
  messages: { link: '/butlers/{butler}/chats/{conversation}?mark={id}' },
}

export class Records {
  constructor(
    private readonly database: Pool,
    private readonly configDir: string,
  ) {}

  /** The page at a dashboard URL, if there is one. */
  async page(url: URL): Promise<Page | undefined> {
    if (url.pathname === '/') return this.#overview()
    const [root, butler = '', kind, id] = url.pathname.split('/').slice(1)
    if (root !== 'butlers' || !BUTLERS.includes(butler)) return undefined
    const tab = kind ?? url.searchParams.get('tab') ?? 'sessions'
    const names = [...Object.keys(KINDS).filter(name => (KINDS[name]?.owner ?? butler) === butler), 'skills']
    if (!names.includes(tab)) return undefined

    const tabs = names.map(name => ({ label: name, url: `/butlers/${butler}?tab=${name}`, current: name === tab }))
    const rows = await this.#rows(butler, tab)
    const mark = url.searchParams.get('mark')
    if (id === undefined) {
      const entries = tab === 'skills' ? this.#skills(butler) : rows.map(row => toEntry(row, butler, tab))
      const marked = entries.map(entry => ({ ...entry, marked: entry.heading === mark }))
      return { eyebrow: `Butler / ${tab}`, title: butler, tabs, entries: marked }
    }
    const row = rows.find(row => row.id === id)
    const entries =
      row?.details.flatMap(([heading, text, key]) => (text ? { heading, text, marked: key === mark } : [])) ?? []
    return row && { eyebrow: `${butler} / ${tab} · ${day(row.time)}`, title: row.heading, tabs, entries }
  }

  async #overview(): Promise<Page> {
    const lists = await Promise.all(
      BUTLERS.map(async butler => (await this.#rows(butler, 'sessions')).map(row => ({ row, butler }))),
    )
    const latest = lists
      .flat()
      .sort((a, b) => b.row.time.getTime() - a.row.time.getTime())
      .slice(0, 8)
    const entries = latest.map(({ row, butler }) => ({ ...toEntry(row, butler, 'sessions'), note: butler }))
    return { eyebrow: 'Overview', title: 'Recent sessions', tabs: [], entries }
  }

  async #rows(butler: string, tab: string): Promise<Row[]> {
    const kind = KINDS[tab]
    return kind ? (await this.database.query<Row>(`${kind.select(butler)} ORDER BY time DESC`)).rows : []
  }

  #skills(butler: string): Entry[] {
    const folder = join(this.configDir, butler, 'skills')
    return readdirSync(folder).map(name => ({
      heading: name,
      text: readFileSync(join(folder, name, 'SKILL.md'), 'utf8')
        .replace(/^---[^]*?---/, '')
        .trim(),
    }))
  }
}

function toEntry({ id, heading, text, time }: Row, butler: string, tab: string): Entry {
  return { heading, text: text ?? '', note: day(time), url: id ? `/butlers/${butler}/${tab}/${id}` : undefined }
}

function day(time: Date): string {
  return time.toLocaleDateString('en', { day: 'numeric', month: 'short' })
}
