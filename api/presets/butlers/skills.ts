import type { Category } from '../../contract/answers.ts'

export const skills: Category = { name: 'skills', label: 'Skills', icon: 'code' }
