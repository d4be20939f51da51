import { addCleanUpHooks } from './clean-up.ts'

addCleanUpHooks()
