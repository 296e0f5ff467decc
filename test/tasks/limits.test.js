import t from 'tap'
import { Pool } from 'undici'
import { taskRoom } from './support.js'

/** Sends `count` tasks over one socket. */
async function sendTasks({ bot, room }, count, taskAt) {
  const socket = await bot.socket()
  for (let from = 0; from < count; from += 1000) {
    const length = Math.min(1000, count - from)
    await Promise.all(Array.from({ length }, (_, at) => socket.send(room, '', { task: taskAt(from + at) })))
  }
}

t.test('a match past the limits is refused before anything changes', { timeout: 300_000 }, async (t) => {
  const server = await taskRoom(t, { LINKROOM_RATE_LIMIT: 'off' })
  const { ann, room, sync } = server
  await sendTasks(server, 20_001, (number) => ({ type: number < 2_000 ? 'few' : 'many', number }))
  const head = async () => (await ann.get(`/api/rooms/${room.id}/messages?limit=1`)).seq
  const before = await head()
  t.match(await sync({ match: { status: 'pending' }, status: 'approved' }), { status: 413, body: { message: /20000/ } })
  const fields = Array.from({ length: 30 }, (_, at) => ({ label: `L${at}`, value: 'x'.repeat(2000) }))
  t.match(await sync({ match: { type: 'few' }, status: 'approved', fields }), {
    status: 413,
    body: { message: /characters/ },
  })
  t.equal(await head(), before)
  t.same((await sync({ match: { type: 'few' }, status: 'approved' })).body, { matched: 2_000, changed: 2_000 })
  t.equal(await head(), before + 2_000)
})

t.test('each channel has its own rate limit', { timeout: 300_000 }, async (t) => {
  const { url, admin, room, channel, sync } = await taskRoom(t)
  const pool = new Pool(url, { connections: 20 })
  t.teardown(() => pool.close())
  const call = async () => {
    const headers = { 'x-channel-auth': channel.key }
    const answer = await pool.request({ method: 'POST', path: '/open/callback/status-sync', headers })
    await answer.body.dump()
    return answer
  }
  let refused
  for (let calls = 0; !refused && calls < 9_000; calls += 100) {
    refused = (await Promise.all(Array.from({ length: 100 }, call))).find(({ statusCode }) => statusCode === 429)
  }
  t.equal(refused?.headers['retry-after'], '1')
  const other = await admin.post('/api/channels', { name: 'Other', roomIds: [room.id] })
  t.equal((await sync({ match: { type: 'a' }, status: 'b' }, { 'x-channel-auth': other.key })).status, 200)
})
