import t from 'tap'
import { Agent, request } from 'undici'
import { startApp } from '../support/app.js'

const server = await startApp(t, { LINKROOM_RATE_LIMIT: 'off' })
const [ann, bob] = [await server.user('Ann'), await server.user('Bob')]

const download = (user, room, query = '') =>
  request(`${server.url}/api/rooms/${room.id}/export${query}`, {
    dispatcher: new Agent(),
    headers: { authorization: `Bearer ${user.token}` },
  })
const linesOf = async ({ body }) =>
  (await body.text())
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line))

async function fill(room, count, text) {
  const socket = await ann.socket()
  await Promise.all(Array.from({ length: count }, (_, n) => socket.send(room, `${n} ${text}`)))
  socket.close()
}

t.test('every message is one line, as it is now', async (t) => {
  const room = await ann.room()
  t.same(await linesOf(await download(ann, room)), [])
  await fill(room, 450, '第一行\nsecond line')
  await ann.delete(`/api/messages/${(await ann.send(room, 'regretted')).id}`)
  const response = await download(ann, room)
  t.match(response.headers, {
    'content-type': 'application/x-ndjson',
    'content-disposition': /^attachment;.*\.jsonl"$/,
  })
  const messages = await linesOf(response)
  t.same(
    messages.map(({ text }) => text),
    [...Array.from({ length: 450 }, (_, n) => `${n} 第一行\nsecond line`), ''],
  )
  t.same(messages.slice(-50), (await ann.get(`/api/rooms/${room.id}/messages`)).messages)

  const events = await linesOf(await download(ann, room, '?of=events'))
  t.same(
    events.map(({ seq }) => seq),
    Array.from({ length: 452 }, (_, n) => n + 1),
  )
  t.notMatch(JSON.stringify(events), /regretted/)
})

t.test('either member exports a direct room', async (t) => {
  const room = await ann.post('/api/direct-rooms', { userId: bob.id })
  await ann.send(room, 'between us')
  t.match(await linesOf(await download(bob, room)), [{ text: 'between us' }])
})

t.test('a large room is read as the client takes it', async (t) => {
  const room = await ann.room([bob])
  const bobIs = (role) => ann.patch(`/api/rooms/${room.id}/members/${bob.id}`, { role })
  await bobIs('owner')
  await fill(room, 2_000, `${'长'.repeat(99)} `.repeat(60))
  const last = (await ann.get(`/api/rooms/${room.id}/messages?limit=1`)).messages[0]

  const [whole, cutOff] = [await download(ann, room), await download(bob, room)]
  await ann.delete(`/api/messages/${last.id}`)
  await ann.send(room, 'after the export began')
  await bobIs('member')
  await t.rejects(cutOff.body.text(), 'a download that loses its right breaks')
  const messages = await linesOf(whole)
  t.equal(messages.length, 2_000)
  t.same([messages.at(-1).id, messages.at(-1).text], [last.id, ''], 'the end had not been read yet')
})
