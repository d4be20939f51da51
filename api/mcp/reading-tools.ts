import { recordAnswer, recordRequest, sessionAnswer, sessionRequest } from '../contract/reading.ts'
import type { Tool } from './tool.ts'
import { aboutFailures } from './wording.ts'

const PAGING =
  'If hasMore is true, call again with the same arguments, and those in next in place of any of the same name.'

export const readRecord: Tool = {
  name: 'read_record',
  describe: () => `Read the whole text of a result of search, by its category, butler, id and source. ${PAGING}`,
  input: recordRequest.entries,
  output: recordAnswer.entries,
  call: async (service, input, signal) => ({ answer: await service.readRecord(input, { signal }) }),
}

export const readSession: Tool = {
  name: 'read_session',
  describe: () =>
    "Read a conversation's messages whole and in order, by the sessionId and butler of a result of search_history. " +
    `For a message and the replies to it, set offset to its messageIndex. ${PAGING}`,
  input: sessionRequest.entries,
  output: sessionAnswer.entries,
  async call(service, input, signal) {
    const answer = await service.readSession(input, { signal })
    const { total, messages } = answer
    const isPastEnd = messages.length === 0 && total > 0
    return {
      answer,
      ...(isPastEnd ? { notes: [`The session ends with messageIndex ${total - 1}.`] } : aboutFailures(answer, false)),
    }
  },
}
