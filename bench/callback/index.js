// Times status callbacks that match 10,000 tasks, from the request to its answer.

import { once } from 'node:events'
import { createServer } from 'node:http'
import { quick, table, withSpread } from '../support/report.js'
import { startLinkroom } from '../support/servers.js'

const [count, rounds] = quick ? [1_000, 1] : [10_000, 5]

const server = await startLinkroom()
// It never answers, so the figures show that a callback does not wait for its notifications.
const platform = createServer().listen(0, '127.0.0.1')
await once(platform, 'listening')
try {
  const bot = await server.user('Bot', 'bot')
  const room = await bot.room()
  const socket = await bot.socket()
  const numbers = Array.from({ length: count }, (_, at) => `PO-${at}`)
  for (let from = 0; from < count; from += 500) {
    const send = (number) => {
      const fields = [
        { label: 'Order', value: number },
        { label: 'Size', value: 1_179_648, unit: 'bytes' },
      ]
      const task = { type: 'purchase', number, url: `https://erp.example/${number}`, fields }
      return socket.send(room, 'Please approve this order.', { task })
    }
    await Promise.all(numbers.slice(from, from + 500).map(send))
  }
  const { key } = await server.admin.post('/api/channels', { name: 'ERP', roomIds: [room.id] })

  const row = table(`Callback on ${count.toLocaleString('en')} tasks`, 'Changed', 'ms')
  let calls = 0
  async function measure(name, bodyFor, changed = count) {
    const times = []
    for (let round = 0; round < rounds; round++) {
      const body = bodyFor(calls++)
      const started = performance.now()
      const answer = await server.anonymous.call('POST', '/open/callback/status-sync', body, { 'x-channel-auth': key })
      times.push(performance.now() - started)
      if (answer.body.changed !== changed) throw new Error(`${name}: ${JSON.stringify(answer.body)}`)
    }
    row(name, changed, withSpread(times))
  }
  const flip = (call) => ({ match: { type: 'purchase' }, status: call % 2 ? 'rejected' : 'approved' })

  await measure('Status, by type', flip)
  await measure('Status, by numbers', (call) => ({ ...flip(call), match: { numbers } }))
  await measure('Status and a field', (call) => ({ ...flip(call), fields: [{ label: 'Run', value: call }] }))
  const url = `http://127.0.0.1:${platform.address().port}/robot/send?access_token=bench`
  const destination = await server.admin.post('/api/destinations', { name: 'Group', kind: 'dingtalk', url })
  await server.admin.post('/api/mirrors', { roomId: room.id, destinationId: destination.id, events: ['task.updated'] })
  await socket.subscribe(room)
  await measure('Status, with a mirror and a subscriber', flip)
  const last = flip(calls - 1)
  await measure('The same again', () => last, 0)
  socket.close()
} finally {
  platform.close().closeAllConnections()
  await server.stop()
}
