// The SDK's lower level, since its higher one takes only zod's schemas.
import { once } from 'node:events'
import { name, version } from '../../package.json'
import { jsonSchemaOf } from '../contract/json-schema.ts'
import { ConfigError, Refusal } from '../core/errors.ts'
import type { Engine } from '../search/engine.ts'
import { TOOLS } from './tools.ts'

/** Serves the tools on standard input and output until the input ends. */
export async function serveMcp(engine: Engine): Promise<void> {
  const [{ Server }, { StdioServerTransport }, { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError }] =
    await Promise.all([
      import('@modelcontextprotocol/sdk/server/index.js'),
      import('@modelcontextprotocol/sdk/server/stdio.js'),
      import('@modelcontextprotocol/sdk/types.js'),
    ]).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error
      throw new ConfigError('The mcp command needs an optional dependency: npm install @modelcontextprotocol/sdk')
    })
  const server = new Server({ name, version }, { capabilities: { tools: {} } })
  const running = new Set<Promise<unknown>>()

  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: TOOLS.map(({ name, description, input, output }) => ({
      name,
      description,
      inputSchema: { ...jsonSchemaOf(input), type: 'object' as const },
      outputSchema: { ...jsonSchemaOf(output), type: 'object' as const },
      annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    })),
  }))

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const tool = TOOLS.find(({ name }) => name === params.name)
    if (!tool)
      throw new McpError(
        ErrorCode.InvalidParams,
        `There is no such tool; there are ${TOOLS.map(({ name }) => name).join(' and ')}`,
      )
    const called = tool.call(engine, params.arguments ?? {}, signal)
    running.add(called)
    try {
      const answer = await called
      // A model must not take a database that is down for one that has nothing.
      const isError = answer.total === 0 && answer.degraded.length > 0
      return { content: [{ type: 'text', text: JSON.stringify(answer) }], structuredContent: answer, isError }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      return { content: [{ type: 'text', text: error.message }], isError: true }
    } finally {
      running.delete(called)
    }
  })

  await server.connect(new StdioServerTransport())
  await once(process.stdin, 'end')
  await Promise.allSettled(running)
}
