import t from 'tap'
import { startApp, until } from '../support/app.js'
import { openSocket } from '../support/socket.js'

const server = await startApp(t, { LINKROOM_RATE_LIMIT: 'off' })
const [ann, bob, eve] = await Promise.all(['Ann', 'Bob', 'Eve'].map((name) => server.user(name)))
const seqs = (socket) => socket.events().map(({ seq }) => seq)
const upTo = (last, first = 1) => Array.from({ length: last - first + 1 }, (_, index) => first + index)

t.test('a message reaches every subscriber, its sender included', async (t) => {
  const room = await ann.room([bob])
  const [a, b] = await Promise.all([ann.socket(), bob.socket()])
  t.match(await a.subscribe(room), { type: 'ack', seq: 0, epoch: String })
  await b.subscribe(room)
  const ack = await a.send(room, '你好 "Bob"\r\n', { clientId: 'c1' })
  t.match(ack, { type: 'ack', seq: 1, messageId: String })
  const event = await b.next({ type: 'message.created' })
  t.strictSame(event.message, {
    id: ack.messageId,
    roomId: room.id,
    seq: 1,
    sender: { id: ann.id, name: 'Ann', kind: 'person' },
    clientId: 'c1',
    text: '你好 "Bob"\r\n',
    links: [],
    createdAt: event.at,
  })
  t.strictSame(await a.next({ type: 'message.created' }), event)
  t.strictSame((await bob.get(`/api/rooms/${room.id}/events`)).events, [event], 'a replay equals the live event')

  await b.command({ type: 'unsubscribe', roomId: room.id })
  await a.send(room, 'second')
  await b.command({ type: 'ping' })
  t.same(seqs(b), [1])
})

t.test('a socket authenticates by header or by its first command', async (t) => {
  const byHeader = await openSocket(server.url, { headers: { authorization: `Bearer ${ann.token}` } })
  t.match(await byHeader.next({ type: 'ready' }), { user: { id: ann.id } })
  await t.rejects(openSocket(server.url, { headers: { authorization: 'Bearer wrong' } }), /401/)

  const room = await ann.room()
  const socket = await openSocket(server.url, { headers: { origin: 'https://elsewhere.example' } })
  t.match(await socket.subscribe(room), { code: 'unauthorized' })
  t.match(await socket.command({ type: 'auth', token: 'wrong' }), { code: 'unauthorized' })
  socket.ws.send(
    JSON.stringify([
      { type: 'auth', token: ann.token },
      { type: 'subscribe', id: 's', roomId: room.id },
      { type: 'send', id: 'm', roomId: room.id, text: 'all in one frame' },
    ]),
  )
  t.match(await socket.next({ type: 'message.created' }), { seq: 1 })
  t.match(await socket.command({ type: 'auth', token: bob.token }), { code: 'forbidden' })
})

t.test("a page's own token overrules the cookie that its browser adds", async (t) => {
  const login = await server.admin.post(`/api/users/${eve.id}/password`, { username: 'eve' })
  const { headers } = await server.anonymous.call(
    'POST',
    '/api/session',
    { ...login, cookie: true },
    { origin: server.url },
  )
  const cookie = String(headers['set-cookie']).split(';')[0]
  const socket = await openSocket(server.url, { headers: { cookie, origin: server.url } })
  t.match(await socket.next({ type: 'ready' }), { user: { id: eve.id } })
  t.match(await socket.command({ type: 'auth', token: bob.token }), { type: 'ready', user: { id: bob.id } })
  t.match(await socket.subscribe(await eve.room()), { code: 'not_found' })
  t.match(await socket.command({ type: 'auth', token: ann.token }), { code: 'forbidden' })
})

t.test('bad input gets an error that names the cause, and the connection carries on', async (t) => {
  const room = await ann.room()
  const hidden = await eve.room()
  const socket = await ann.socket()
  for (const [frame, message] of [
    ['{nope', /not valid JSON/],
    ['null', /object with a type/],
    [Buffer.from('{}'), /text frames/],
    [JSON.stringify(Array(2001).fill({})), /2000 commands/],
  ]) {
    socket.items.length = 0
    socket.ws.send(frame)
    t.match(await socket.next({ type: 'error' }), { message })
  }
  const send = { type: 'send', roomId: room.id }
  for (const [command, code, message] of [
    [{ type: 'shout' }, 'invalid', /"shout" is an unknown command/],
    [{ type: 'constructor' }, 'invalid', /unknown command/],
    [send, 'invalid', /text is required/],
    [{ ...send, text: 5 }, 'invalid', /text must be string/],
    [{ ...send, text: ' \n\u3000\u200b' }, 'invalid', /blank/],
    [{ ...send, text: 'a\0b' }, 'invalid', /text holds a NUL/],
    [{ ...send, text: 'a\ud83d' }, 'invalid', /text holds half/],
    [{ ...send, text: `${'😀'.repeat(8000)}x` }, 'too_large', /16000/],
    [{ ...send, text: 'x', clientID: '1' }, 'invalid', /"clientID" is not a known field/],
    [{ ...send, text: 'x', roomId: 'none' }, 'not_found', /no such room/],
    [{ ...send, text: 'x', roomId: hidden.id }, 'not_found', /no such room/],
    [{ type: 'subscribe', roomId: hidden.id }, 'not_found', /no such room/],
    [{ type: 'subscribe', roomId: room.id, after: -1 }, 'invalid', /after must be >= 0/],
    [{ type: 'subscribe', roomId: room.id, after: 9 }, 'cursor_expired', /ends at seq 0/],
    [{ type: 'subscribe', roomId: room.id, after: 0, epoch: 'old' }, 'cursor_expired', /restored/],
  ]) {
    t.match(await socket.command(command), { type: 'error', code, message }, String(message))
  }
  t.match(await socket.send(room, '😀'.repeat(8000)), { type: 'ack', seq: 1 })
})

t.test('a refused send costs the others in its commit nothing', async (t) => {
  const room = await ann.room()
  const [member, stranger] = await Promise.all([ann.socket(), eve.socket()])
  const answers = await Promise.all(upTo(40).map((n) => (n % 2 ? member : stranger).send(room, `m${n}`)))
  t.same(
    answers.filter(({ type }) => type === 'ack').map(({ seq }) => seq),
    upTo(20),
  )
})

t.test('resume gives every missed event once and in order while new ones arrive', async (t) => {
  const room = await ann.room([bob])
  const [sender, reader] = await Promise.all([ann.socket(), bob.socket()])
  await Promise.all(upTo(1500).map((n) => sender.send(room, `old ${n}`)))
  const resumed = reader.subscribe(room, { after: 7 })
  for (let round = 0; round < 30; round++) await Promise.all(upTo(5).map(() => sender.send(room, 'new')))
  await resumed
  await reader.next({ seq: 1650, type: 'message.created' })
  t.same(seqs(reader), upTo(1650, 8))
  t.equal(reader.items.find((item) => 'seq' in item).type, 'ack', 'the ack comes before the events')
})

t.test('a reader that keeps up outlasts a commit of any size', async (t) => {
  const room = await ann.room([bob])
  const [sender, reader] = await Promise.all([ann.socket(), bob.socket()])
  await Promise.all(
    upTo(400).map((number) => sender.send(room, '长'.repeat(16_000), { task: { type: 'job', number } })),
  )
  await reader.subscribe(room, { after: null, epoch: null })
  const { key } = await server.admin.post('/api/channels', { name: 'Jobs', roomIds: [room.id] })
  const change = { match: { type: 'job' }, status: 'approved' }
  await server.anonymous.call('POST', '/open/callback/status-sync', change, { 'x-channel-auth': key })
  t.match(await Promise.race([reader.command({ type: 'ping' }), reader.closed]), { type: 'ack' })
  t.same(seqs(reader), upTo(800, 401))
})

t.test('a room too large for one turn gets every event once and in order', async (t) => {
  const crowd = await Promise.all(upTo(120).map((n) => server.user(`Member ${n}`)))
  const room = await ann.room(crowd)
  const sockets = await Promise.all(crowd.map((user) => user.socket()))
  await Promise.all(sockets.map((socket) => socket.subscribe(room)))
  const burst = async (socket) => {
    for (const [count, length] of [
      [1, 1],
      [6, 16_000],
      [2, 300],
    ])
      await Promise.all(upTo(count).map(() => socket.send(room, 'x'.repeat(length))))
  }
  await Promise.all(sockets.slice(-4).map(burst))
  await Promise.all(sockets.map((socket) => socket.next({ type: 'message.created', seq: 36 })))
  t.same(sockets.map(seqs), Array(120).fill(upTo(36)))
  for (const socket of sockets) socket.close()
})

t.test('a removed member hears of the removal and of nothing after it', async (t) => {
  const room = await ann.room([bob])
  const [sender, reader] = await Promise.all([ann.socket(), bob.socket()])
  await reader.subscribe(room)
  let removed = false
  const removal = ann.delete(`/api/rooms/${room.id}/members/${bob.id}`).then(() => {
    removed = true
  })
  while (!removed) await sender.send(room, 'racing')
  await removal
  await sender.send(room, 'secret')
  await reader.next({ type: 'unsubscribed' })
  await reader.next({ type: 'room.removed', roomId: room.id })
  t.notOk(reader.events().some(({ message }) => message?.text === 'secret'))
  const left = (await ann.get(`/api/rooms/${room.id}/events?limit=200`)).events.find(
    ({ type }) => type === 'member.left',
  )
  t.ok(seqs(reader).every((seq) => seq <= left.seq))
})

t.test('a member hears of a new room and its renaming without subscribing', async (t) => {
  const socket = await bob.socket()
  const room = await ann.room([bob])
  await socket.next({ type: 'room.added', roomId: room.id })
  await ann.patch(`/api/rooms/${room.id}`, { name: 'Renamed' })
  await socket.next({ type: 'room.changed', roomId: room.id })
  t.same(socket.events(), [])
})

t.test('typing and presence reach the room, coalesced', async (t) => {
  const crowd = await Promise.all(upTo(12).map((n) => server.user(`Typist ${n}`)))
  const room = await ann.room(crowd)
  const watcher = await ann.socket()
  await watcher.subscribe(room)
  t.same((await watcher.command({ type: 'presence', roomId: room.id })).online, [ann.id])

  const sockets = await Promise.all(crowd.map((user) => user.socket()))
  const told = (field) => watcher.items.flatMap((item) => (item.type === 'presence' ? item[field] : []))
  await until(() => told('online').length === 12)
  await Promise.all(
    sockets.flatMap((socket) => upTo(10).map(() => socket.command({ type: 'typing', roomId: room.id }))),
  )
  const typing = () => watcher.items.filter(({ type }) => type === 'typing')
  await until(() => typing().reduce((sum, { count }) => sum + count, 0) >= 12)
  t.ok(typing().length < 6, '120 commands make a few notices')
  t.ok(typing().every(({ users }) => users.length <= 5))

  sockets[0].close()
  await until(() => told('offline').length > 0)
  t.same(told('offline'), [crowd[0].id])
  t.match(await (await eve.socket()).command({ type: 'typing', roomId: room.id }), { code: 'not_found' })
  t.equal((await ann.get(`/api/rooms/${room.id}/messages`)).seq, 0, 'nothing was stored')
})
