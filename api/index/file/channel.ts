import type { MessagePort, Worker } from 'node:worker_threads'

export interface Channel {
  post(message: unknown): void
  on(listener: (message: unknown) => void): void
}

/** Sends the messages of one tick as one. A search asks every table at once, and each message would wake a thread. */
export function batchedChannel(port: MessagePort | Worker): Channel {
  const waiting: unknown[] = []
  const send = (): void => port.postMessage(waiting.splice(0))
  return {
    post(message) {
      if (waiting.push(message) === 1) queueMicrotask(() => process.nextTick(send))
    },
    on: listener => void port.on('message', (messages: unknown[]) => messages.forEach(message => listener(message))),
  }
}
