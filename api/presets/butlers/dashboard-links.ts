const EARLIER: Record<string, string> = {
  sessions: '/butlers/{butler}/sessions/{id}',
  contacts: '/butlers/{butler}/contacts/{id}',
  entities: '/butlers/{butler}/entities/{id}',
  state: '/butlers/{butler}?tab=state',
  skills: '/butlers/{butler}?tab=skills',
  research: '/butlers/{butler}/research/{id}',
}

const CURRENT: Record<string, string> = {
  sessions: '/sessions/{id}',
  contacts: '/entities/{id}',
  entities: '/butlers/{butler}?tab=entities',
  state: '/butlers/{butler}?tab=system&section=state',
  skills: '/butlers/{butler}?tab=system&section=skills',
  research: '/health/research',
  calendar: '/calendar',
  schedules: '/butlers/{butler}?tab=system&section=schedules',
  medications: '/health/medications',
  conditions: '/health/conditions',
  places: '/entities/{id}',
  organizations: '/entities/{id}',
}

/** Each row of these has a page of its own, whatever its category. */
const MEMORY_TABLES = ['facts', 'rules', 'episodes']

/** In every version. A route that a dashboard lacks replaces the whole app with an error. */
export const BUTLER_PAGE = '/butlers/{butler}'

/** A row's route in the Butlers dashboard. `table` has its schema; `isCurrent` is undefined while the dashboard's version is not known. */
export function dashboardLink(category: string, table: string, isCurrent: boolean | undefined): string {
  const ofMemory = MEMORY_TABLES.find(name => table.endsWith(`.${name}`))
  if (isCurrent) return ofMemory ? `/memory/${ofMemory}/{id}` : (CURRENT[category] ?? BUTLER_PAGE)
  const earlier = EARLIER[category] ?? BUTLER_PAGE
  return isCurrent === false || earlier.startsWith(`${BUTLER_PAGE}?`) ? earlier : BUTLER_PAGE
}
