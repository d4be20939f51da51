import { spawnSync } from 'node:child_process'

/** Debian's packages are installed for this one. */
export const PYTHON = '/usr/bin/python3'

export const hasDjango = spawnSync(PYTHON, ['-c', 'import django, jwt, psycopg2']).status === 0
if (!hasDjango && process.env.REQUIRE_DJANGO) throw new Error(`${PYTHON} lacks django, jwt or psycopg2`)
