// Each feature at two sizes, with what it costs everyone else meanwhile: node bench/wide/index.js [--quick] [CASE…]
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { figure, median, quick, table } from '../support/report.js'
import { startLinkroom } from '../support/servers.js'
import { cases } from './cases.js'

async function measure(prepare, size) {
  const server = await startLinkroom({ LINKROOM_PREVIEW_ALLOW: '127.0.0.1' })
  const work = await prepare(server, size)
  const user = await server.user('Bystander')
  const workerData = { url: server.url, token: user.token, room: await user.room() }
  const bystander = new Worker(new URL('./bystander.js', import.meta.url), { workerData })
  await once(bystander, 'message')
  await server.ask('watchStalls')
  const start = { at: performance.now(), cpu: server.cpu() }
  await work()
  const ms = performance.now() - start.at
  const cpuMs = (server.cpu() - start.cpu) / 1000
  bystander.postMessage('stop')
  const [acks] = await once(bystander, 'message')
  const stallMs = await server.ask('worstStallMs')
  await server.stop()
  return [size, ms, cpuMs, stallMs, median(acks), Math.max(...acks)]
}

const chosen = process.argv.slice(2).filter((name) => name in cases)
const row = table('Work', 'N', 'ms', 'Server CPU ms', 'Worst stall ms', "Bystander's ack ms, median", 'Worst')
for (const [name, [title, small, prepare]] of Object.entries(cases)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue
  const results = []
  for (const size of quick ? [small] : [small, small * 10]) results.push(await measure(prepare, size))
  row(title, ...results[0].map((_, column) => results.map((result) => figure(result[column])).join(' → ')))
}
// Some cases leave stand-ins listening.
process.exit()
