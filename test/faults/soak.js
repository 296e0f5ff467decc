// npm run soak [-- MINUTES KILLS]: the long versions of the fault tests. Linux only, on loopback.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { freshSettings } from '../support/app.js'
import { startMirroredRoom } from '../support/mirrored-room.js'
import { probed, startServer } from '../support/process.js'
import { seeded } from '../support/seeded.js'
import { startSite } from '../support/site.js'
import { killLoop } from './kill-loop.js'

const [minutes = 10, kills = 200] = process.argv.slice(2).map(Number)
t.setTimeout((minutes + 2) * 60_000 + kills * 10_000)

t.test(`kill -9, ${kills} times`, { timeout: 120_000 + kills * 10_000, skip: kills === 0 }, async (t) => {
  const { messages, mirrored } = await killLoop(t, { kills, seed: 10 })
  t.ok(messages > kills, `${messages} messages are there once, and the ${mirrored} mirrored ones were delivered`)
})

t.test(`${minutes} minutes of mixed work`, { timeout: (minutes + 2) * 60_000, skip: minutes === 0 }, async (t) => {
  const random = seeded(10)
  const settings = await freshSettings(t, { LINKROOM_RATE_LIMIT: 'off', LINKROOM_DATABASE_URL: '' })
  const server = await startServer(settings, probed)
  const site = await startSite()
  const users = await Promise.all(Array.from({ length: 20 }, (_, n) => server.user(`User ${n}`)))
  const mirrored = await startMirroredRoom(server, users)
  const room = await server.admin.room(users)
  t.teardown(() => Promise.all([server.kill(), site.close(), mirrored.close()]))
  const end = Date.now() + minutes * 60_000
  const failures = []
  let count = 0

  const jobs = [
    [50, ({ socket }) => socket.send(room, `消息 message ${count} for @User 3`, { clientId: `c${count}` })],
    // Enough new links to fill the card cache in the first half.
    [25, ({ user }) => user.send(room, `${site.url}/fast?title=${count}`)],
    [0.1, ({ user }) => user.send(room, `${site.url}/hung?${count}`)],
    [0.5, ({ user }) => user.send(mirrored.room, `alert ${count}`)],
    [5, ({ socket, messageId }) => socket.command({ type: 'edit', messageId, text: `edited ${count}` })],
    [5, ({ socket, messageId }) => socket.command({ type: 'react', messageId, emoji: '👍' })],
    [3, async ({ user }) => user.delete(`/api/messages/${(await user.send(room, 'fleeting')).id}`)],
    [5, ({ socket }) => socket.command({ type: 'typing', roomId: room.id })],
    [5, ({ socket }) => socket.command({ type: 'read', roomId: room.id })],
    [5, ({ user }) => user.get(`/api/rooms/${room.id}/messages`)],
    [3, ({ user }) => user.get('/api/rooms')],
    [3, ({ user }) => user.get(`/api/search?q=${encodeURIComponent('消息')}`)],
    [
      1,
      async ({ user }) =>
        user.send(room, '', { fileIds: [(await user.post(`/api/files?name=a.txt`, Buffer.alloc(20_000, 'a'))).id] }),
    ],
  ]
  const totalWeight = jobs.reduce((sum, [weight]) => sum + weight, 0)
  function pick() {
    let left = random() * totalWeight
    for (const [weight, job] of jobs) {
      left -= weight
      if (left < 0) return job
    }
  }

  async function work(user) {
    while (Date.now() < end) {
      const socket = await user.socket()
      await socket.subscribe(room)
      const { messageId } = await socket.send(room, 'back again')
      for (let n = 0; n < 100 && Date.now() < end; n++) {
        count++
        const answer = await pick()({ user, socket, messageId })
        if (answer?.type === 'error') failures.push(answer)
        await sleep(random() * 60)
      }
      socket.ws.terminate()
    }
  }

  const samples = []
  async function watch() {
    while (Date.now() < end) {
      await sleep(minutes * 1500)
      const { heapUsed, rss } = await server.ask('memory')
      const wal = statSync(join(settings.LINKROOM_DATA_DIR, 'linkroom.db-wal')).size
      samples.push({
        heap: heapUsed / 1e6,
        resident: rss / 1e6,
        wal: wal / 1e6,
        handles: readdirSync(`/proc/${server.child.pid}/fd`).length,
      })
    }
  }

  await Promise.all([watch(), ...users.map(work)])
  t.same(failures, [], `${count} operations`)
  const quarter = samples.length >> 2
  const peak = (field, from, to) =>
    Math.round(Math.max(...samples.slice(from * quarter, to * quarter).map((sample) => sample[field])))
  for (const field of Object.keys(samples[0])) {
    const peaks = [0, 1, 2, 3].map((n) => peak(field, n, n + 1))
    t.ok(
      peaks[3] <= peaks[2] * (field === 'heap' ? 1 : 1.1) + 3,
      `${field} levels off; its peak in each quarter: ${peaks.join(', ')}`,
    )
  }
})
