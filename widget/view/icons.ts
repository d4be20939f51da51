import { html, type TemplateResult } from 'lit'

// Each is one stroked path on a 16 by 16 grid.
const paths: Record<string, string> = {
  book: 'M8 4C6.5 2.7 4 2.5 1.5 3v9.5C4 12 6.5 12.2 8 13.5c1.5-1.3 4-1.5 6.5-1V3C12 2.5 9.5 2.7 8 4v9.5',
  box: 'M2 5l6-3.5L14 5v6l-6 3.5L2 11V5l6 3 6-3M8 8v6.5',
  calendar: 'M2 3.5h12V14H2zM2 7h12M5 2v3m6-3v3',
  cart: 'M1 2h2l2 8.5h8L14.5 5H4m2 8.5h.5m5 0h.5',
  clock: 'M8 2a6 6 0 000 12A6 6 0 008 2m0 3v3l2 1.5',
  code: 'M4.5 5l-3 3 3 3m7-6l3 3-3 3M9 3L7 13',
  database: 'M2.5 4c0-3 11-3 11 0s-11 3-11 0v8c0 3 11 3 11 0V4m-11 4c0 3 11 3 11 0',
  file: 'M13 6L9 2H3v12h10V6H9V2',
  folder: 'M2 3h4l2 2h6v8H2z',
  mail: 'M2 3h12v10H2zm0 2l6 4 6-4',
  message: 'M2 3h12v8H6l-4 3z',
  receipt: 'M3 2h10v12l-2.5-1.5L8 14l-2.5-1.5L3 14zm3 4h4M6 9h4',
  table: 'M2 3h12v10H2zm0 3.5h12M6 3v10',
  tag: 'M2 2h6l6.5 6.5-6 6L2 8zm3 3.5h.5',
  user: 'M8 2a3 3 0 000 6 3 3 0 000-6M2.5 14c1-4.5 10-4.5 11 0',
  // The palette's own.
  alert: 'M8 2l6.5 11.5h-13zm0 4.5v2M8 11v.1',
  arrow: 'M3 8h10M9 4l4 4-4 4',
  back: 'M10 4L6 8l4 4',
  command: 'M9 2L3 9h5l-1 5 6-7H8z',
  cross: 'M4 4l8 8m0-8l-8 8',
  next: 'M6 4l4 4-4 4',
  search: 'M7 2a5 5 0 000 10A5 5 0 007 2m3.6 8.6L14 14',
}

/** An unknown name gets the fallback. */
export function icon(name: string, fallback = 'table'): TemplateResult {
  const known = Object.hasOwn(paths, name) ? name : fallback
  return html`<svg data-icon=${known} viewBox="0 0 16 16" aria-hidden="true"><path d=${paths[known]}></path></svg>`
}
