import t from 'tap'
import { startApp } from '../support/app.js'

const server = await startApp(t)
const [ann, bob, cat] = await Promise.all(['Ann', 'Bob', 'Cat'].map((name) => server.user(name)))

t.test('only its sender edits a message; a moderator may delete it too', async (t) => {
  const room = await ann.room([bob, cat])
  const { id } = await bob.send(room, 'first')
  const path = `/api/messages/${id}`
  t.equal((await ann.call('PATCH', path, { text: 'not mine' })).status, 403)
  t.equal((await cat.call('DELETE', path)).status, 403)
  t.equal((await bob.call('PATCH', path, { text: ' ' })).status, 400)
  t.notOk((await bob.patch(path, { text: 'first' })).editedAt, 'the same text is no edit')
  t.match(await bob.patch(path, { text: 'second' }), { text: 'second', seq: 1, editedAt: String })
  const deleted = await ann.delete(path)
  t.strictSame(await ann.delete(path), deleted)
  t.equal((await ann.get(`/api/rooms/${room.id}/messages`)).seq, 3)
})

t.test('deleted and edited-away text is gone from history, replay, quotes and the room list', async (t) => {
  const room = await ann.room([bob])
  const secret = await ann.send(room, 'hunter2 for @Bob')
  const reply = await bob.send(room, 'oops', { replyToId: secret.id })
  t.match(reply.replyTo, { id: secret.id, text: secret.text, sender: { name: 'Ann' }, deleted: false })
  t.strictSame((await ann.get(`/api/messages/${secret.id}/replies`)).messages, [reply])
  await ann.patch(`/api/messages/${secret.id}`, { text: 'swordfish' })
  await ann.put(`/api/messages/${secret.id}/pin`)
  await ann.delete(`/api/messages/${secret.id}`)
  await ann.delete(`/api/messages/${(await ann.send(room, 'hunter2')).id}`)
  for (const path of ['messages', 'events', 'pins']
    .map((what) => `/api/rooms/${room.id}/${what}`)
    .concat('/api/rooms')) {
    t.notMatch(JSON.stringify(await bob.get(path)), /hunter2|swordfish/, path)
  }
  t.equal((await bob.get(`/api/messages/${reply.id}`)).replyTo.deleted, true)
})

t.test('reactions and pins work the same over the socket', async (t) => {
  const room = await ann.room([bob])
  const socket = await bob.socket()
  const { id: messageId } = await ann.send(room, 'vote')
  const react = (emoji) => ann.call('PUT', `/api/messages/${messageId}/reactions/${encodeURIComponent(emoji)}`)
  for (const emoji of ['❤', '❤️', '👍🏽', '🇨🇳']) t.equal((await react(emoji)).status, 204)
  t.match(await react('<b>'), { status: 400, body: { message: /one emoji/ } })
  await Promise.all(
    [
      { type: 'react', emoji: '❤️' },
      { type: 'react', emoji: '🎉' },
      { type: 'unreact', emoji: '🎉' },
      { type: 'pin' },
    ].map((command) => socket.command({ ...command, messageId })),
  )
  const [pinned] = (await ann.get(`/api/rooms/${room.id}/pins`)).messages
  t.strictSame(pinned.reactions, [
    { emoji: '❤️', userIds: [ann.id, bob.id].sort() },
    { emoji: '🇨🇳', userIds: [ann.id] },
    { emoji: '👍🏽', userIds: [ann.id] },
  ])
  await socket.command({ type: 'unpin', messageId })
  t.same((await ann.get(`/api/rooms/${room.id}/pins`)).messages, [])

  const statuses = []
  for (let point = 0x1f600; point < 0x1f600 + 48; point++)
    statuses.push((await react(String.fromCodePoint(point))).status)
  t.same(statuses.slice(-2), [204, 413], 'fifty kinds at most')
})

t.test('a mention is the longest name of a member, in any script, case or width', async (t) => {
  const people = await Promise.all(['Ann Lee', '张三', '张三丰', 'Zoë', 'Outsider'].map((name) => server.user(name)))
  const room = await ann.room([bob, ...people.slice(0, 4)])
  const names = new Map([ann, bob, ...people].map(({ id, name }) => [id, name]))
  for (const [text, expected] of [
    ['@bob, @ANN LEE and @Ann.', ['@bob Bob', '@ANN LEE Ann Lee', '@Ann Ann']],
    ['请＠张三看看，@张三丰也来', ['＠张三 张三', '@张三丰 张三丰']],
    ['@Bob你好 ＠ｂｏｂ @Zoe\u0308', ['@Bob Bob', '＠ｂｏｂ Bob', '@Zoe\u0308 Zoë']],
    ['@Bobby @Outsider ann@bob.example https://social.example/@Bob @', []],
  ]) {
    const { mentions = [] } = await ann.send(room, text, { preview: false })
    t.same(
      mentions.map(({ userId, start, end }) => `${text.slice(start, end)} ${names.get(userId)}`),
      expected,
    )
  }
})

t.test('unread counts follow sends, reads, edits and deletions, on every device', async (t) => {
  const room = await ann.room([bob])
  const entry = async (user) => (await user.get('/api/rooms')).rooms.find(({ id }) => id === room.id)
  const phone = await bob.socket()
  const sent = []
  for (const text of ['one', 'two @Bob', 'three @Bob @Bob', 'four']) sent.push(await ann.send(room, text))
  t.match(await entry(bob), { unreadCount: 4, mentionCount: 2, readSeq: 0, lastMessage: { text: 'four' } })
  t.match(await entry(ann), { unreadCount: 0 })
  t.match(await phone.next({ type: 'activity', roomId: room.id, unreadCount: 4 }), { mentionCount: 2 })

  t.strictSame(await bob.put(`/api/rooms/${room.id}/read`, { seq: 2 }), { readSeq: 2, unreadCount: 2, mentionCount: 1 })
  await phone.next({ type: 'activity', roomId: room.id, readSeq: 2 })
  t.match(await phone.command({ type: 'read', roomId: room.id, seq: 1 }), { readSeq: 2 }, 'the mark never moves back')

  await ann.patch(`/api/messages/${sent[2].id}`, { text: 'three' })
  await ann.delete(`/api/messages/${sent[0].id}`)
  await ann.delete(`/api/messages/${sent[3].id}`)
  t.match(await entry(bob), { unreadCount: 1, mentionCount: 0, lastMessage: { text: 'three' } })

  await ann.put(`/api/rooms/${room.id}/members/${cat.id}`)
  t.match(await entry(cat), { unreadCount: 0 }, 'what came before joining is not unread')
  const read = (user) => user.call('PUT', `/api/rooms/${room.id}/read`, {})
  const { seq: readSeq } = await bob.get(`/api/rooms/${room.id}/messages`)
  for (const user of [bob, bob, cat])
    t.strictSame((await read(user)).body, { readSeq, unreadCount: 0, mentionCount: 0 })
  t.match(await entry(bob), { readSeq, unreadCount: 0, mentionCount: 0 })
  t.equal((await bob.get('/api/rooms')).rooms[0].id, room.id, 'the most recently active room is first')
})
