import type { ReactElement } from 'react'
import { Link, Outlet, ScrollRestoration, useNavigate } from 'react-router'
import { ButlerSearch } from '../../../widget/react.ts'
import { BUTLERS } from '../../database/schema.ts'
import { COMMANDS } from '../shared/commands.ts'
import { SHORTCUT } from '../shared/load-page.ts'

export const BASENAME = '/app'

export function Layout(): ReactElement {
  const navigate = useNavigate()
  return (
    <div className="shell">
      <nav className="sidebar" aria-label="Dashboard">
        <Link className="brand" to="/">
          Butlers <small>sample data</small>
        </Link>
        <button className="search" data-butler-search-trigger>
          Search <kbd>{SHORTCUT}</kbd>
        </button>
        <Link className="item" to="/">
          Overview
        </Link>
        <h2>Butlers</h2>
        {BUTLERS.map(name => (
          <Link key={name} className="item butler" data-butler={name} to={`/butlers/${name}`}>
            {name}
          </Link>
        ))}
        <p className="host">
          React Router, no reloads. <a href="/">See the plain page</a>
        </p>
      </nav>
      <Outlet />
      <ScrollRestoration />
      <ButlerSearch
        base={BASENAME}
        commands={COMMANDS}
        onNavigate={event => {
          event.preventDefault()
          if (event.detail.url) void navigate(event.detail.url)
        }}
      />
    </div>
  )
}
