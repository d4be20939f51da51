import { exec } from 'node:child_process'
import { promisify } from 'node:util'
import * as v from 'valibot'
import { ConfigError, messageOf } from '../core/errors.ts'
import type { DjangoAdmin } from './django.ts'

/** Sets the answer apart from whatever else the project prints. */
const MARK = 'butler-search:'

const SCRIPT = `
import json
from django.apps import apps
from django.urls import NoReverseMatch, reverse
found = []
for model in sorted(apps.get_models(), key=lambda model: model._meta.proxy):
    meta = model._meta
    try:
        page = reverse('admin:%s_%s_change' % (meta.app_label, meta.model_name), args=['THE-KEY']).replace('THE-KEY', '{id}')
    except NoReverseMatch:
        page = None
    choices = {f.column: {str(label): str(value) for value, label in f.flatchoices if value not in (None, '')}
               for f in meta.concrete_fields if f.choices and not f.is_relation}
    found.append({'table': meta.db_table, 'name': str(meta.verbose_name_raw), 'page': page, 'choices': choices})
print('\\n${MARK}' + json.dumps(found))
`

const choices = v.record(v.string(), v.record(v.string(), v.string()))
const answer = v.array(v.object({ table: v.string(), name: v.string(), page: v.nullable(v.string()), choices }))

/** `manage` is the user's own command for the project's manage.py, as they would type it in a shell. */
export async function askDjango(manage: string): Promise<DjangoAdmin> {
  const running = promisify(exec)(`${manage} shell -c "import sys; exec(sys.stdin.read(), {})"`, { timeout: 120_000 })
  // A command that fails at once has closed its input, and says why by itself.
  running.child.stdin?.on('error', () => {}).end(SCRIPT)
  const { stdout } = await running.catch((error: unknown) => {
    throw new ConfigError(`--django: ${messageOf(error).trim()}`)
  })
  const line = stdout.split('\n').find(line => line.startsWith(MARK))
  if (!line) throw new ConfigError('--django: no models came back; expected a command such as "python manage.py"')
  return v.parse(answer, JSON.parse(line.slice(MARK.length)))
}
