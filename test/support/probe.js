// Preloaded into a Node server that is being measured, to answer questions about it over IPC.
import { monitorEventLoopDelay } from 'node:perf_hooks'

const delay = monitorEventLoopDelay({ resolution: 1 })

const answers = {
  memory() {
    globalThis.gc()
    globalThis.gc()
    return process.memoryUsage()
  },
  watchStalls() {
    delay.reset()
    return delay.enable()
  },
  worstStallMs() {
    delay.disable()
    return delay.max / 1e6
  },
}

process.on('message', (question) => process.send({ answer: answers[question]() }))
process.on('disconnect', () => process.exit(1))
process.channel?.unref()
