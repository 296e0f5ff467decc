import t from 'tap'
import { startApp, until } from '../support/app.js'
import { gatedSite } from '../support/gated-site.js'

const server = await startApp(t)
const [ann, bob] = await Promise.all(['Ann', 'Bob'].map((name) => server.user(name)))
const titles = ({ links }) => links.map(({ preview, status }) => preview?.title ?? status)

// Each test has a site of its own, since one that misses cut-offs trips its host's circuit breaker.
async function setUp(t) {
  const site = await gatedSite(t)
  const room = await ann.room([bob])
  const socket = await ann.socket()
  await socket.subscribe(room)
  return { site, room, socket, asked: (name) => until(() => site.asked.includes(name)) }
}

t.test('the first ten distinct links get cards, and history fetches nothing', async (t) => {
  const { site, room } = await setUp(t)
  const names = Array.from({ length: 12 }, (_, index) => `page${index}`)
  const message = await ann.send(room, [...names, 'page0'].map(site.url).join('，'))
  t.same(titles(message), [...names.slice(0, 10), 'skipped', 'skipped', 'page0'])
  t.ok(message.links.every(({ url, start, end }) => message.text.slice(start, end) === url))
  t.strictSame((await bob.get(`/api/rooms/${room.id}/messages`)).messages, [message])
  t.equal(site.asked.length, 10)
  t.match((await bob.get(`/api/rooms/${room.id}/links`)).links, {
    length: 13,
    0: { messageId: message.id, url: site.url('page0') },
  })
})

t.test('a link repeated without end does not multiply its card', async (t) => {
  const { site, room } = await setUp(t)
  const message = await ann.send(room, [...Array(300).fill('same'), 'last'].map(site.url).join(' '))
  t.same(titles(message), [...Array(21).fill('same'), ...Array(279).fill('skipped'), 'last'])
})

t.test('nothing is fetched against the wish of the sender or the room, or for a stranger', async (t) => {
  const { site, room } = await setUp(t)
  const off = await ann.send(room, site.url('a'), { preview: false })
  t.same(titles(off), ['skipped'])
  t.same(titles(await ann.patch(`/api/messages/${off.id}`, { text: site.url('b') })), ['skipped'], 'nor after an edit')
  t.same(titles(await ann.send(room, `${site.url('c')} ${site.url('d')}`, { skipPreviews: [site.url('c')] })), [
    'skipped',
    'd',
  ])
  await t.rejects((await server.user('Eve')).send(room, site.url('e')), /404/)
  await ann.patch(`/api/rooms/${room.id}`, { previews: false })
  t.same(titles(await ann.send(room, site.url('f'))), ['skipped'])
  t.same(site.asked, ['d'])
})

t.test("a sender's messages keep their order while cards resolve, and others do not wait", async (t) => {
  const { site, room, socket, asked } = await setUp(t)
  const sends = [site.url('held1'), 'plain', site.url('quick')].map((text) => socket.send(room, text))
  await Promise.all([asked('held1'), asked('quick')])
  t.equal((await bob.send(room, 'from another sender')).seq, 1)
  site.release('held1')
  t.same(
    (await Promise.all(sends)).map(({ seq }) => seq),
    [2, 3, 4],
  )
})

t.test('copies that race while cards resolve are stored once', async (t) => {
  const { site, room, socket, asked } = await setUp(t)
  const text = site.url('held')
  const copies = [
    socket.send(room, text, { clientId: 'c' }),
    ann.send(room, text, { clientId: 'c' }),
    ann.send(room, text, { clientId: 'c' }),
  ]
  await asked('held')
  site.release('held')
  t.same(
    (await Promise.all(copies)).map(({ seq }) => seq),
    [1, 1, 1],
  )
})

t.test('a send that waits for cards is refused once its sender is removed', async (t) => {
  const { site, room, asked } = await setUp(t)
  const sending = bob.call('POST', `/api/rooms/${room.id}/messages`, { text: site.url('held') })
  await asked('held')
  await ann.delete(`/api/rooms/${room.id}/members/${bob.id}`)
  site.release('held')
  t.equal((await sending).status, 404)
})

t.test('a late card is attached, unless its link has left the message', async (t) => {
  const { site, room, socket } = await setUp(t)
  const [kept, edited, deleted] = await Promise.all(
    [1, 2, 3].map((n) => ann.send(room, `${site.url(`held${n}`)} ${site.url('quick')}`)),
  )
  t.same(titles(kept), ['pending', 'quick'])
  await ann.patch(`/api/messages/${edited.id}`, { text: 'no link now' })
  await ann.delete(`/api/messages/${deleted.id}`)
  await bob.put(`/api/rooms/${room.id}/read`)
  for (const n of [3, 2, 1]) site.release(`held${n}`)
  const { message } = await socket.next({ type: 'message.updated', cause: 'preview' })
  t.same([message.id, titles(message), message.editedAt], [kept.id, ['held1', 'quick'], undefined])
  t.same(
    (await ann.get(`/api/rooms/${room.id}/events?after=5`)).events.map((event) => event.message.id),
    [kept.id],
  )
  t.equal((await bob.get('/api/rooms')).rooms.find(({ id }) => id === room.id).unreadCount, 0)
})

t.test('a pending link settles after a restart', async (t) => {
  const site = await gatedSite(t)
  const before = await startApp(t)
  const room = await before.admin.room()
  const { id } = await before.admin.send(room, site.url('held'))
  const after = await before.restart()
  site.release('held')
  await until(async () => titles(await after.admin.get(`/api/messages/${id}`))[0] !== 'pending')
  t.same(titles(await after.admin.get(`/api/messages/${id}`)), ['held'])
})

t.test('cards follow an edit, and a slow edit loses to a newer edit or a deletion', async (t) => {
  const { site, room, asked } = await setUp(t)
  const { id } = await ann.send(room, site.url('one'))
  const edit = (text) => ann.call('PATCH', `/api/messages/${id}`, { text })
  t.same(titles((await edit(`${site.url('two')} ${site.url('one')}`)).body), ['two', 'one'])
  t.same(titles(await ann.delete(`/api/messages/${id}/links/0/preview`)), ['skipped', 'one'])
  t.same(titles((await edit(`see ${site.url('two')}`)).body), ['skipped'], 'a removed card stays removed')

  const slow = edit(site.url('held1'))
  await asked('held1')
  t.same((await edit('newer')).body.links, [])
  site.release('held1')
  t.match(await slow, { status: 409, body: { message: /newer edit/ } })
  t.equal((await ann.get(`/api/messages/${id}`)).text, 'newer')

  const slower = edit(site.url('held2'))
  await asked('held2')
  await ann.delete(`/api/messages/${id}`)
  site.release('held2')
  t.match(await slower, { status: 409, body: { message: /deleted/ } })
})
