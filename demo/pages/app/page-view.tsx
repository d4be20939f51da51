import type { ReactElement } from 'react'
import { Link, useLoaderData } from 'react-router'
import type { Page } from '../../page.ts'

export function PageView(): ReactElement {
  const { eyebrow, title, tabs, entries } = useLoaderData<Page>()
  return (
    <main>
      <p className="eyebrow">{eyebrow}</p>
      <h1>{title}</h1>
      <nav className="tabs" aria-label="Sections">
        {tabs.map(({ label, url, current }) => (
          <Link key={url} to={url} aria-current={current ? 'page' : undefined}>
            {label}
          </Link>
        ))}
      </nav>
      <ul className="entries">
        {entries.map(({ heading, text, note, url }) => (
          <li key={url ?? heading}>
            <h2>{url ? <Link to={url}>{heading}</Link> : heading}</h2>
            <small>{note}</small>
            <p>{text}</p>
          </li>
        ))}
      </ul>
      <p className="hint">Try searching for morning, alice, trip to paris, vitamin D, recipe or telegram.</p>
    </main>
  )
}
