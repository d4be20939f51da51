import { type ReactElement, useEffect, useRef } from 'react'
import { Link, NavigationType, useLoaderData, useNavigationType } from 'react-router'
import type { Page } from '../../page.ts'
import { documentTitle } from '../shared/load-page.ts'

export function PageView(): ReactElement {
  const page = useLoaderData<Page>()
  const { eyebrow, title, tabs, entries } = page
  const markedEntry = useRef<HTMLLIElement>(null)
  // After Back, the position that the reader left counts for more.
  const isReturn = useNavigationType() === NavigationType.Pop
  useEffect(() => {
    document.title = documentTitle(page)
    if (!isReturn || scrollY === 0) markedEntry.current?.scrollIntoView({ block: 'center' })
  }, [page, isReturn])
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
        {entries.map(({ heading, text, note, url, marked }, index) => (
          <li key={index} aria-current={marked || undefined} ref={marked ? markedEntry : undefined}>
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
