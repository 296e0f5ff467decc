// Each feature at two sizes, with what it costs everyone else meanwhile: node bench/wide/index.js [--quick] [CASE…]
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { Worker } from 'node:worker_threads'
import { figure, median, quick, table } from '../support/report.js'
import { startLinkroom } from '../support/servers.js'
import { cases } from './cases.js'
import { featureCases } from './features.js'
import { worstCases } from './worst.js'

/** The worst cases run with this cap on the JavaScript heap, so one that needs more fails. */
const heapCap = ['--max-old-space-size=192']

/** The result gives how far the process's memory has peaked above its present size, in MB. */
function watchMemory(pid) {
  const peak = () => readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)[1] / 1024
  writeFileSync(`/proc/${pid}/clear_refs`, '5')
  const before = peak()
  return () => peak() - before
}

async function measure(prepare, size, settings, nodeFlags) {
  const server = await startLinkroom({ LINKROOM_PREVIEW_ALLOW: '127.0.0.1', ...settings }, nodeFlags)
  const work = await prepare(server, size)
  const user = await server.user('Bystander')
  const workerData = { url: server.url, token: user.token, room: await user.room() }
  const bystander = new Worker(new URL('./bystander.js', import.meta.url), { workerData })
  await once(bystander, 'message')
  await server.ask('watchStalls')
  const grownMb = watchMemory(server.child.pid)
  const start = { at: performance.now(), cpu: server.cpu() }
  await work()
  const ms = performance.now() - start.at
  const cpuMs = (server.cpu() - start.cpu) / 1000
  bystander.postMessage('stop')
  const [acks] = await once(bystander, 'message')
  const stallMs = await server.ask('worstStallMs')
  const costs = [stallMs, await server.ask('worstTurnCpuMs'), grownMb()]
  await server.stop()
  return [size, ms, cpuMs, ...costs, median(acks), Math.max(...acks)]
}

const sizedCases = { ...cases, ...featureCases }
const chosen = process.argv.slice(2).filter((name) => !name.startsWith('--'))
const unknown = chosen.find((name) => !(name in sizedCases || name in worstCases))
if (unknown) throw new Error(`There is no case called ${unknown}.`)
const row = table(
  'Work',
  'N',
  'ms',
  'Server CPU ms',
  'Worst stall ms',
  'Worst turn, CPU ms',
  'Peak MB added',
  "Bystander's ack ms, median",
  'Worst',
)
for (const [name, [title, small, prepare, settings]] of Object.entries(sizedCases)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const results = []
  for (const size of quick ? [small] : [small, small * 10]) results.push(await measure(prepare, size, settings))
  row(title, ...results[0].map((_, column) => results.map((result) => figure(result[column])).join(' → ')))
}
for (const [name, [title, size, prepare, settings]] of Object.entries(worstCases)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const result = await measure(prepare, quick ? Math.ceil(size / 10) : size, settings, heapCap)
  row(title, ...result.map((value) => figure(value)))
}
// Some cases leave stand-ins listening.
process.exit()
