// Schedules work without the global timers, which tests replace.

const setNodeImmediate = globalThis.process?.getBuiltinModule?.('node:timers').setImmediate
const { MessageChannel } = globalThis

let channel: MessageChannel | undefined
const callbacks: (() => void)[] = []

/** Runs `callback` in a later task. Only a task that users can observe should keep a process alive. */
export function queueTask(callback: () => void, { keepsProcessAlive = false } = {}): void {
  if (setNodeImmediate) {
    const immediate = setNodeImmediate(callback)
    if (!keepsProcessAlive) immediate.unref()
    return
  }
  if (!channel) {
    channel = new MessageChannel()
    channel.port1.onmessage = () => callbacks.shift()?.()
  }
  callbacks.push(callback)
  channel.port2.postMessage(null)
}
