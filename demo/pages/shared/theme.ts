const STORAGE_KEY = 'butlers-demo:theme'

/** `light`, `dark`, or empty for the system's. */
export function setTheme(scheme: string): void {
  document.documentElement.style.colorScheme = scheme
  localStorage.setItem(STORAGE_KEY, scheme)
}

/** Shows the theme that was chosen last, also on a page that Back has brought out of the browser's cache. */
export function followTheme(): void {
  const apply = (): void => {
    document.documentElement.style.colorScheme = localStorage.getItem(STORAGE_KEY) ?? ''
  }
  apply()
  addEventListener('pageshow', apply)
}
