import { type CSSResult, unsafeCSS } from 'lit'

/** Lit's tag, for styles that have no expressions. Its own would bring the code that checks them into the script. */
export function css([text]: TemplateStringsArray): CSSResult {
  return unsafeCSS(text)
}
