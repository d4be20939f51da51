/** The OKLCH hues that the Butlers dashboard gives its butlers. */
const hues: Record<string, number> = {
  chronicler: 259,
  education: 292.5,
  finance: 84,
  general: 183.5,
  health: 11,
  home: 320,
  lifestyle: 208.5,
  messenger: 58,
  qa: 128,
  relationship: 346,
  travel: 234,
}

/** The host's colour for a butler, else the dashboard's, else one that depends only on its name. */
export function badgeColor(butler: string, colors: Record<string, string> | undefined): string {
  return own(colors ?? {}, butler) ?? `oklch(0.65 0.15 ${own(hues, butler) ?? hashHue(butler)})`
}

function hashHue(name: string): number {
  return [...name].reduce((hue, character) => (hue * 17 + character.charCodeAt(0)) % 360, 0)
}

/** A butler may be called "constructor". */
function own<Value>(record: Record<string, Value>, key: string): Value | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined
}
