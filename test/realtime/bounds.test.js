import { once } from 'node:events'
import t from 'tap'
import { WebSocket } from 'ws'
import { toFrames } from '../../dist/realtime/frames.js'
import { adminToken, startApp, until } from '../support/app.js'
import { gatedSite } from '../support/gated-site.js'

const server = await startApp(t, { LINKROOM_RATE_LIMIT: 'off' })
const frame = (socket, commands) =>
  socket.ws.send(JSON.stringify(commands.map((each, id) => ({ id: `c${id}`, ...each }))))
const answers = (socket) => socket.items.filter(({ id }) => String(id).startsWith('c'))

t.test('nothing of a sender is stored once their disabling is answered', async (t) => {
  const [ann, bob] = [await server.user('Ann'), await server.user('Bob')]
  const room = await bob.room([ann])
  const { id: messageId } = await bob.send(room, 'first')
  const site = await gatedSite(t)
  const socket = await ann.socket()
  const mixed = (index) =>
    index % 2 ? { type: 'send', roomId: room.id, text: 'flood' } : { type: 'react', messageId, emoji: '👍' }
  frame(socket, [
    { type: 'send', roomId: room.id, text: site.url('held') },
    ...Array.from({ length: 1999 }, (_, index) => mixed(index)),
  ])
  await until(() => answers(socket).length > 0)
  await server.admin.patch(`/api/users/${ann.id}`, { disabled: true })
  const head = async () => (await bob.get(`/api/rooms/${room.id}/messages`)).seq
  const seq = await head()
  t.equal(await socket.closed, 4401)
  site.release('held')
  await bob.send(room, site.url('held'))
  t.equal(await head(), seq + 1, "Bob's message waited for the same card, and is the only new one")
})

t.test('frames keep every item in order, and a large item is serialised only a few times', async (t) => {
  for (const length of [10, 262_000, 263_000, 900_000]) {
    let times = 0
    const large = { toJSON: () => ++times && 'x'.repeat(length) }
    const small = Array.from({ length: 600 }, (_, n) => n)
    const frames = toFrames([large, ...small]).map((bytes) => JSON.parse(bytes))
    t.same(frames.flat().slice(1), small)
    t.ok(frames.every((items) => items.length === 1 || JSON.stringify(items).length <= 256 * 1024))
    t.ok(times <= 9, `${times} times`)
  }
})

t.test('acks are made only as fast as their reader takes them', async (t) => {
  const [ann, bob] = [await server.user('Ann'), await server.user('Bob')]
  const room = await ann.room()
  const text = '长'.repeat(15_990)
  const { id: messageId } = await ann.send(room, text)
  const [socket, bystander] = [await ann.socket(), await bob.socket()]
  let loads = 0
  const { messages } = server.app.services
  const remove = messages.removePreview
  messages.removePreview = async () => ({ id: messageId, text, count: ++loads })
  t.teardown(() => Object.assign(messages, { removePreview: remove }))
  socket.ws.pause()
  frame(socket, Array(2000).fill({ type: 'removePreview', messageId, index: 0 }))
  await until(() => loads > 0)
  for (let turns = 0; turns < 50; turns++) await bystander.command({ type: 'ping' })
  t.ok(loads < 500, `${loads} of 2,000 were built for a client that reads nothing`)
  socket.ws.resume()
  await until(() => answers(socket).length === 2000)
  t.same(
    answers(socket).map(({ message }) => message.count),
    Array.from({ length: 2000 }, (_, index) => index + 1),
  )
})

t.test('a socket whose token is still being checked does not keep the server from stopping', async (t) => {
  const { api, lifecycle } = server.platform
  const identify = api.identify.bind(api)
  let stopped
  api.identify = async (request) => {
    const actor = await identify(request)
    await lifecycle.drain()
    stopped = server.stop()
    return actor
  }
  const ws = new WebSocket(`${server.url.replace('http', 'ws')}/ws`, {
    headers: { authorization: `Bearer ${adminToken}` },
  })
  t.teardown(() => ws.terminate())
  await t.rejects(once(ws, 'open'), /503/)
  await stopped
})
