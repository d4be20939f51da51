import type { ReactElement } from 'react'
import { Link, Outlet, ScrollRestoration, useLocation, useNavigate, useNavigation } from 'react-router'
import { ButlerSearch } from '../../../widget/react.ts'
import { BUTLERS } from '../../database/schema.ts'
import { COMMANDS } from '../shared/commands.ts'
import { SHORTCUT } from '../shared/load-page.ts'

export const BASENAME = '/app'

export function Layout(): ReactElement {
  const navigate = useNavigate()
  const { pathname, search } = useLocation()
  const isLoading = useNavigation().state === 'loading'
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
      {isLoading && <div className="loading" role="progressbar" aria-label="Loading the page" />}
      <Outlet />
      <ScrollRestoration />
      <ButlerSearch
        base={BASENAME}
        commands={COMMANDS}
        onNavigate={event => {
          event.preventDefault()
          const { url } = event.detail
          // As with a link, the page that is open already gets no second entry in the history.
          if (url) void navigate(url, { replace: url === pathname + search })
        }}
      />
    </div>
  )
}
