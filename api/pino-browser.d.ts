// pino's types cover its browser build too, but only under the package's own name.
declare module 'pino/browser.js' {
  export { default } from 'pino'
}
