import { toJsonSchema } from '@valibot/to-json-schema'
import type { GenericSchema } from 'valibot'

export interface JsonSchema {
  properties?: Record<string, { description?: string }>
  required?: string[]
  [keyword: string]: unknown
}

/** What JSON Schema cannot say, such as a custom check, is left out. */
export function jsonSchemaOf(schema: GenericSchema): JsonSchema {
  const { $schema: _, ...rest } = toJsonSchema(schema, {
    target: 'draft-2020-12',
    typeMode: 'output',
    errorMode: 'ignore',
  })
  return rest as JsonSchema
}
