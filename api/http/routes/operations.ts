import * as v from 'valibot'
import { Refusal } from '../../core/errors.ts'
import type { Service } from '../../create.ts'
import type { Route } from '../route.ts'

const readiness = v.object({ status: v.picklist(['ready', 'degraded', 'unavailable']) })

export function operationRoutes({ installation, metrics: { registry } }: Service): Route[] {
  // Anyone may ask, so those who ask at the same time share one look.
  let looking: Promise<boolean[]> | undefined
  return [
    {
      path: '/health',
      summary: 'Whether the process runs',
      open: true,
      responses: { 200: v.object({ status: v.literal('ok') }) },
      answer: () => ({ status: 'ok' }),
    },
    {
      path: '/ready',
      summary: 'Whether all, some or none of the sources can be searched',
      open: true,
      responses: { 200: readiness, 503: readiness },
      async answer(event) {
        const answers = await (looking ??= installation.readiness().finally(() => (looking = undefined)))
        if (answers.includes(true)) return { status: answers.includes(false) ? 'degraded' : 'ready' }
        event.res.status = 503
        return { status: 'unavailable' }
      },
    },
    {
      path: '/metrics',
      summary: 'Figures for Prometheus',
      responses: { 200: 'text/plain' },
      answer(event, { access = {} }) {
        if (Object.keys(access).length > 0)
          throw new Refusal('FORBIDDEN', 'The metrics are for callers who may search everything')
        event.res.headers.set('content-type', registry.contentType)
        return registry.metrics()
      },
    },
  ]
}
