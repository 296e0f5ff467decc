import { once } from 'node:events'
import { get } from 'node:http'
import t from 'tap'
import { startApp, until } from '../support/app.js'

const server = await startApp(t)
const [ann, bob] = await Promise.all([server.user('Ann'), server.user('Bob')])
const room = await ann.room([bob])
const base = `/api/rooms/${room.id}`
const root = await ann.send(room, 'root')
const fields = Array.from({ length: 30 }, (_, n) => ({ label: `L${n}`, value: '字'.repeat(2_000) }))
const sent = []
for (let number = 0; number < 60; number++) {
  const extra = { preview: false, replyToId: root.id, task: { type: 'big', number, fields } }
  sent.push(await ann.send(room, `large a.cn/${number} ${'长'.repeat(15_000)}`, extra))
}
const ids = sent.map(({ id }) => id)
const idsOf = (items) => items.map((item) => item.messageId ?? item.message?.id ?? item.id)

t.test('a page of large messages is whole, and is never serialised at once', async (t) => {
  for (const id of ids) await ann.put(`/api/messages/${id}/pin`)
  await until(async () => (await bob.get('/api/search?q=large&limit=60')).messages.length === 60, 'the index')
  const { stringify } = JSON
  let longest = 0
  JSON.stringify = (...values) => {
    const json = stringify(...values)
    longest = Math.max(longest, json?.length ?? 0)
    return json
  }
  t.teardown(() => Object.assign(JSON, { stringify }))
  const pages = [
    [`${base}/messages?limit=60`, 'messages', ids],
    [`${base}/messages?around=32&limit=20`, 'messages', ids.slice(20, 40)],
    [`${base}/events?after=1&limit=60`, 'events', ids],
    [`${base}/pins`, 'messages', ids],
    [`${base}/links?limit=60`, 'links', ids.toReversed()],
    [`/api/messages/${root.id}/replies?limit=60`, 'messages', ids],
    ['/api/search?q=large&limit=60', 'messages', ids.toReversed()],
    ['/api/tasks?limit=60', 'tasks', ids.toReversed()],
  ]
  for (const [path, field, expected] of pages) t.same(idsOf((await bob.get(path))[field]), expected, path)
  t.match(await bob.get(`${base}/messages?limit=60`), {
    seq: 121,
    epoch: String,
    messages: { 59: { task: { fields } } },
  })
  for (const [of, lines] of [
    ['messages', 61],
    ['events', 121],
  ]) {
    t.equal((await ann.get(`${base}/export?of=${of}`)).trim().split('\n').length, lines)
  }
  const socket = await bob.socket()
  await socket.subscribe(room, { after: 0 })
  await socket.next({ seq: 121, type: 'pin.added' })
  t.equal(socket.events().length, 121)
  t.ok(longest < 400_000, `the longest piece has ${longest} characters`)
})

const open = (user, path) => get(server.url + path, { headers: { authorization: `Bearer ${user.token}` } })

t.test('abandoned pages do not use up the slots of their user', async (t) => {
  const requests = Array.from({ length: 40 }, () => open(ann, `${base}/messages?limit=60`).on('error', () => {}))
  await Promise.any(requests.map((request) => once(request, 'response')))
  for (const request of requests) request.destroy()
  t.equal((await ann.get(`${base}/messages?limit=1`)).messages.length, 1)
})

t.test('a reader who is removed in the middle of a page gets a broken one', async (t) => {
  const [response] = await once(open(bob, `${base}/messages?limit=60`), 'response')
  await bob.post(`${base}/leave`)
  await t.rejects(response.toArray())
})
