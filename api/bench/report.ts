import { type Contestant, percentile, type Timings } from './measure.ts'

export function figure(value: number | undefined, unit = ''): string {
  if (value === undefined || Number.isNaN(value)) return 'n/a'
  return value.toFixed(value >= 100 ? 0 : value >= 3 ? 1 : 2) + unit
}

export function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map(cells => `| ${cells.join(' | ')} |`).join('\n')
}

export function overall(timings: Timings | undefined, share: number): number {
  return percentile(Object.values(timings ?? {}).flat(), share)
}

export function latencyTable(timings: Map<Contestant, Timings>): string {
  const cell = (values: number[]): string => `${figure(percentile(values, 0.5))} / ${figure(percentile(values, 0.95))}`
  const all = [...timings.values()]
  return table(
    ['p50 / p95, ms', ...[...timings.keys()].map(({ name }) => name)],
    [
      ...Object.keys(all[0] ?? {}).map(kind => [kind, ...all.map(own => cell(own[kind] ?? []))]),
      ['**all**', ...all.map(own => cell(Object.values(own).flat()))],
    ],
  )
}
