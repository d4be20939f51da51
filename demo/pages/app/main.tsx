import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { createBrowserRouter, type LoaderFunctionArgs, RouterProvider } from 'react-router'
import type { Page } from '../../page.ts'
import { loadPage } from '../shared/load-page.ts'
import { followTheme } from '../shared/theme.ts'
import { BASENAME, Layout } from './layout.tsx'
import { PageView } from './page-view.tsx'

function loader({ request }: LoaderFunctionArgs): Promise<Page> {
  const { pathname, search } = new URL(request.url)
  return loadPage((pathname.slice(BASENAME.length) || '/') + search)
}

const router = createBrowserRouter(
  [
    {
      Component: Layout,
      HydrateFallback: () => null,
      children: [
        { index: true, loader, Component: PageView },
        { path: '*', loader, Component: PageView },
      ],
    },
  ],
  { basename: BASENAME },
)

followTheme()
const root = document.getElementById('root')
if (root)
  createRoot(root).render(
    <StrictMode>
      <RouterProvider router={router} />
    </StrictMode>,
  )
