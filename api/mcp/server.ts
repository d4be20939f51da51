// The SDK's lower level, since its higher one takes only zod's schemas.
import { once } from 'node:events'
import type { CallToolResult, ListToolsResult } from '@modelcontextprotocol/sdk/types.js'
import * as v from 'valibot'
import { name, version } from '../../package.json'
import { jsonSchemaOf } from '../contract/json-schema.ts'
import { ConfigError, Refusal } from '../core/errors.ts'
import type { Service } from '../create.ts'
import { sortArguments } from './arguments.ts'
import { readRecord, readSession } from './reading-tools.ts'
import { search, searchHistory } from './search-tools.ts'
import { type Arguments, NOTES, type Tool } from './tool.ts'
import { listed, quoted } from './wording.ts'

const TOOLS = [searchHistory, search, readRecord, readSession]

/** Serves the tools on standard input and output until the input ends. */
export async function serveMcp(service: Service): Promise<void> {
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
  const tracked = <Result>(work: Promise<Result>): Promise<Result> => {
    running.add(work)
    return work.finally(() => running.delete(work))
  }

  // A large index would otherwise use up the first search's time limit.
  const opened = tracked(service.openIndexes())

  server.setRequestHandler(ListToolsRequestSchema, (_, { signal }) => tracked(listTools(service, signal)))
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) => {
    const tool = TOOLS.find(({ name }) => name === params.name)
    if (tool) return tracked(opened.then(() => callTool(service, tool, params.arguments ?? {}, signal)))
    throw new McpError(
      ErrorCode.InvalidParams,
      `There is no such tool; there are ${listed(TOOLS.map(({ name }) => name))}`,
    )
  })

  await server.connect(new StdioServerTransport())
  await once(process.stdin, 'end')
  await Promise.allSettled(running)
}

async function listTools(service: Service, signal: AbortSignal): Promise<ListToolsResult> {
  const sources = await service.sources({ signal })
  const offer = { ...sources, hasConversations: service.installation.confirmed().sources.some(own => own.hasMessages) }
  return {
    tools: TOOLS.map(tool => ({
      name: tool.name,
      description: tool.describe(offer),
      inputSchema: { ...jsonSchemaOf(v.object(tool.input)), type: 'object' as const },
      outputSchema: { ...jsonSchemaOf(v.object({ ...NOTES, ...tool.output })), type: 'object' as const },
      annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
    })),
  }
}

async function callTool(service: Service, tool: Tool, given: Arguments, signal: AbortSignal): Promise<CallToolResult> {
  const names = Object.keys(tool.input)
  try {
    const { known, unknown } = sortArguments(given, names)
    const { answer, outage, notes: ofTool = [] } = await tool.call(service, known, signal)
    const ignored = `Ignored ${listed(unknown.map(quoted))}: ${tool.name} takes only ${names.join(', ')}.`
    const notes = [...(unknown.length > 0 ? [ignored] : []), ...ofTool]
    const whole = { ...(notes.length > 0 && { notes }), ...answer }
    return {
      content: [{ type: 'text', text: outage ?? JSON.stringify(whole) }],
      structuredContent: whole,
      isError: Boolean(outage),
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const text =
      error.code === 'UNAVAILABLE' ? `${error.message}, so it could not be read, but may well exist.` : error.message
    return { content: [{ type: 'text', text }], isError: true }
  }
}
