import { afterEach, expect, test, vi } from 'vitest'
import { createLogger } from './log.ts'

afterEach(() => vi.restoreAllMocks())

function linesOf(log) {
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  vi.spyOn(Date, 'now').mockReturnValue(0)
  log()
  return write.mock.calls.map(([line]) => line)
}

test('a line has the level, the time, the details and the message, with control characters escaped', () => {
  expect(linesOf(() => createLogger().info({ table: 'a\x1B\x9B\u202E\n', rows: 5n }, 'Built'))).toEqual([
    '{"level":"info","time":"1970-01-01T00:00:00.000Z","table":"a\\u001b\\u009b\\u202e\\n","rows":5,"msg":"Built"}\n',
  ])
})

test('nothing is written below the level', () => {
  expect(linesOf(() => createLogger('warn').info({}, 'Built'))).toEqual([])
})

test('an error keeps its type, cause, stack and own properties, also those that go round in a circle', () => {
  const socket = {}
  socket.self = socket
  const err = Object.assign(new TypeError('outer', { cause: new Error('inner') }), { socket })
  const [line] = linesOf(() => createLogger().error({ err }, 'Failed'))
  expect(JSON.parse(line).err).toEqual({
    type: 'TypeError',
    message: 'outer: inner',
    stack: expect.stringMatching(/^TypeError: outer\n.*caused by: Error: inner/s),
    socket: { self: '[Circular]' },
  })
})
