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
}

/** A category's route in the Butlers dashboard. */
export function dashboardLink(category: string, isCurrent: boolean): string | undefined {
  return (isCurrent ? CURRENT : EARLIER)[category]
}
