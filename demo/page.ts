/** What the demo's server says a dashboard page holds. Both hosts draw it, each in its own way. */
export interface Page {
  eyebrow: string
  title: string
  tabs: { label: string; url: string; current: boolean }[]
  entries: Entry[]
}

export interface Entry {
  heading: string
  text: string
  note?: string
  url?: string
  /** A search result has led to this very entry. */
  marked?: boolean
}
