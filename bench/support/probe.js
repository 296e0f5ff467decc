// Preloaded into each Node server under test, peers included, to answer the benchmark's questions over IPC.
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
