import { applyEvent, connect, limits, newClientId } from 'linkroom/client'
import t from 'tap'
import { startApp, until } from '../support/app.js'
import { connectFor, listen, numbered } from './support.js'

const server = await startApp(t)
const [ann, bo] = [await server.user('Ann'), await server.user('Bo')]

t.test('history and the events past its cursor add up to the history now', async (t) => {
  const room = await ann.room([bo])
  const client = await connectFor(t, server.url, ann.token)
  t.match(client, { state: 'connected', user: { id: ann.id, name: 'Ann' } })
  const history = () => client.request('GET /api/rooms/:roomId/messages', { params: { roomId: room.id } })
  const first = await client.send(room.id, { text: 'one' })
  t.same(Object.keys(first), ['messageId', 'seq'])
  const page = await history()
  const second = await client.send(room.id, { text: 'two', replyToId: first.messageId })
  const heard = await listen(client, room, { after: page.seq, epoch: page.epoch })

  t.match(await client.edit(first.messageId, { text: 'uno' }), { text: 'uno', editedAt: String })
  await Promise.all([client.react(first.messageId, '👍'), client.react(first.messageId, '🎉')])
  await Promise.all([client.unreact(first.messageId, '👍'), client.pin(first.messageId), client.pin(second.messageId)])
  await client.unpin(second.messageId)
  t.match(await client.delete(second.messageId), { text: '', deletedAt: String })
  t.match(await client.read(room.id), { unreadCount: 0, mentionCount: 0 })

  const now = await history()
  await until(() => heard.cursor.after === now.seq)
  t.match(now.messages[0], { pinnedAt: String, reactions: [{ emoji: '🎉' }] })
  t.same(heard.events.reduce(applyEvent, page.messages), now.messages)
})

t.test("a refusal carries the server's code, and later commands go on", async (t) => {
  const room = await ann.room()
  const client = await connectFor(t, server.url, ann.token)
  await t.rejects(client.send('nowhere', { text: 'hi' }), { name: 'LinkroomError', code: 'not_found' })
  await t.rejects(client.subscribe('nowhere', t.fail), { code: 'not_found' })
  await t.rejects(client.send(room.id, { text: 'x'.repeat(limits.textLength + 1) }), { code: 'too_large' })
  await t.rejects(client.send(room.id, { text: '字'.repeat(400_000) }), { code: 'too_large' })
  await t.rejects(client.send(room.id, { text: 'hi', colour: 'red' }), { code: 'invalid', message: /colour/ })
  await t.rejects(client.send(room.id, 'hi'), { code: 'invalid' })
  const draft = { text: 'hi', clientId: 'mine' }
  t.same(await client.send(room.id, draft), await client.send(room.id, draft))
  t.same(client.states, [])
})

t.test('connect says why it cannot', async (t) => {
  await t.rejects(connect({ url: server.url, token: 'wrong' }), { code: 'unauthorized' })
  await t.rejects(connect({ url: server.url }), { code: 'unauthorized' })
  await t.rejects(connect({ url: server.url, token: '' }), { code: 'unauthorized' })
  await t.rejects(connect({ url: `${server.url}/elsewhere`, token: ann.token }), { code: 'network', message: /404/ })
  for (const url of [undefined, new URL(server.url).host, `${server.url}x`, `${server.url}?token=x`]) {
    await t.rejects(connect({ url, token: ann.token }), { code: 'invalid' })
  }
  await connectFor(t, `${server.url}/`, `${ann.token}\n`)
})

t.test('listeners of one room each keep their own cursor', async (t) => {
  const room = await ann.room()
  const client = await connectFor(t, server.url, ann.token)
  await Promise.all(numbered(300).map((text) => client.send(room.id, { text })))
  const [all, live] = await Promise.all([listen(client, room, { after: 0 }), listen(client, room)])
  await t.rejects(listen(client, room, { after: 9_999 }), { code: 'cursor_expired' })
  await t.rejects(listen(client, room, { after: 1, epoch: 'another' }), { code: 'cursor_expired' })
  await client.send(room.id, { text: '300' })
  await until(() => live.events.length > 0 && all.texts().length > 300)
  live.unsubscribe()
  await client.send(room.id, { text: '301' })
  await until(() => all.texts().length > 301)
  t.same(all.texts(), numbered(302))
  t.same(live.texts(), ['300'])

  client.unsubscribe(room.id)
  const again = await listen(client, room, all.cursor)
  await client.send(room.id, { text: '302' })
  await until(() => again.events.length > 0)
  t.same([again.texts(), all.texts().length], [['302'], 302])
})

t.test('a listener that throws or rejects is reported, and hears the next event', async (t) => {
  const room = await ann.room()
  const client = await connectFor(t, server.url, ann.token)
  await client.subscribe(room.id, ({ message }) => {
    if (message.text === '0') throw new Error('thrown')
    return Promise.reject(new Error('rejected'))
  })
  const other = await listen(client, room)
  await Promise.all(numbered(2).map((text) => client.send(room.id, { text })))
  await until(() => client.errors.length === 2)
  t.match(client.errors, [{ message: 'thrown' }, { message: 'rejected' }])
  t.same(other.texts(), numbered(2))
})

t.test('notices, presence and the loss of a room', async (t) => {
  const cy = await server.user('Cy')
  const client = await connectFor(t, server.url, cy.token)
  const notices = {}
  for (const type of ['room.added', 'room.removed', 'activity', 'typing']) {
    client.on(type, (notice) => Object.assign(notices, { [type]: notice }))
  }
  const room = await bo.room([cy])
  await bo.send(room, 'hello')
  await until(() => notices['room.added'] && notices.activity?.unreadCount === 1)

  let online
  const ended = []
  await listen(client, room, { onPresence: (ids) => (online = ids), onEnd: (error) => ended.push(error.code) })
  await until(() => online)
  t.same(online, [cy.id])
  const other = await connectFor(t, server.url, bo.token)
  other.typing(room.id)
  await until(() => online.includes(bo.id) && notices.typing)
  t.match(notices.typing, { roomId: room.id, users: [{ name: 'Bo' }] })

  await bo.delete(`/api/rooms/${room.id}/members/${cy.id}`)
  await until(() => ended.length > 0 && notices['room.removed'])
  t.same(ended, ['not_found'])
})

t.test('clientIds are unique and sort in the order made', async (t) => {
  const ids = Array.from({ length: 100_000 }, newClientId)
  t.ok(ids.every((id, index) => index === 0 || ids[index - 1] < id))
})
