import t from 'tap'
import { embedded, everyPage, jwtSecret, outcome } from '../accounts/people.js'
import { startApp, until } from '../support/app.js'
import { answer, article, startSite } from '../support/site.js'

const server = await startApp(t, { LINKROOM_JWT_SECRET: jwtSecret })
const { admin } = server
const [ann, bob, cat] = [await server.user('Ann'), await server.user('Bob'), await server.user('Cat')]
const roles = async (room) =>
  (await admin.get(`/api/rooms/${room.id}/members`)).members.map(({ name, role }) => `${name} ${role}`)

t.test('a removed member stops receiving at once, and is told even without a subscription', async (t) => {
  const room = await ann.room([bob])
  const [subscribed, idle] = [await bob.socket(), await bob.socket()]
  await subscribed.subscribe(room)
  await ann.delete(`/api/rooms/${room.id}/members/${bob.id}`)
  await ann.send(room, 'not for Bob')
  await idle.next({ type: 'room.removed', roomId: room.id })
  await subscribed.next({ type: 'unsubscribed' })
  await subscribed.command({ type: 'ping' })
  t.same(
    subscribed.events().map(({ type, cause }) => [type, cause]),
    [['member.left', 'removed']],
  )
  t.notMatch(JSON.stringify([subscribed.items, idle.items]), /not for Bob/)
})

for (const [what, method, part] of [
  ['removed', 'DELETE', 'members'],
  ['muted', 'PUT', 'mutes'],
]) {
  t.test(`a send that waits for its cards is refused once its sender is ${what}`, async (t) => {
    let respond
    const site = await startSite({
      '/held': (...request) => {
        respond = () => answer(article({ title: 'Held' }))(...request)
      },
    })
    t.teardown(() => site.close())
    const room = await ann.room([bob])
    const sending = (await bob.socket()).send(room, `${site.url}/held`)
    await until(() => respond)
    await ann.call(method, `/api/rooms/${room.id}/${part}/${bob.id}`)
    respond()
    t.equal((await sending).type, 'error')
    t.same((await ann.get(`/api/rooms/${room.id}/messages`)).messages, [])
  })
}

t.test('the member list comes in pages, by name', async (t) => {
  const crowd = await Promise.all(Array.from({ length: 30 }, (_, n) => server.user(`m${String(n).padStart(2, '0')}`)))
  const room = await ann.room(crowd.toReversed())
  const path = `/api/rooms/${room.id}/members`
  t.same(
    (await everyPage(ann, `${path}?limit=7`, 'members')).map(({ id }) => id),
    [ann, ...crowd].map(({ id }) => id),
  )
  t.same(await ann.get(`${path}?role=owner`), {
    members: [{ id: ann.id, name: 'Ann', kind: 'person', role: 'owner', muted: null }],
    next: null,
  })
  t.equal((await ann.get(`${path}?q=M1`)).members.length, 10)
})

t.test('a room is not left without an owner while a person of this server is in it', async (t) => {
  const room = await ann.room([await server.user('Bot', 'bot'), await embedded(server, 'Guest'), bob, cat])
  const path = `/api/rooms/${room.id}`
  t.match(await outcome(ann, 'PATCH', `${path}/members/${ann.id}`, { role: 'member' }), /^409 .*last owner/)
  await ann.patch(`${path}/members/${cat.id}`, { role: 'moderator' })
  await ann.post(`${path}/leave`)
  t.same(await roles(room), ['Bob member', 'Bot member', 'Cat owner', 'Guest member'])
  await cat.delete(`${path}/members/${cat.id}`)
  t.same(await roles(room), ['Bob owner', 'Bot member', 'Guest member'])
  await bob.post(`${path}/leave`)
  t.same(await roles(room), ['Bot member', 'Guest member'])
})

t.test("the host application's users see their own rooms, and the people in them", async (t) => {
  const [guest, neighbour, outsider] = await Promise.all(['g1', 'g2', 'g3'].map((sub) => embedded(server, sub)))
  const room = await ann.room([guest, neighbour])
  const open = await ann.room([outsider], { visibility: 'public' })
  t.same(
    (await guest.get('/api/users')).users.map(({ name }) => name),
    ['Ann', 'g1', 'g2'],
  )
  t.match(await outcome(guest, 'GET', `/api/users/${outsider.id}`), /^404/)
  t.same((await guest.get('/api/directory')).rooms, [])
  t.match(await outcome(guest, 'POST', `/api/rooms/${open.id}/join`), /^404/)
  t.match(await outcome(guest, 'POST', '/api/rooms', { name: 'Mine' }), /^403/)
  const direct = (user) => outcome(guest, 'POST', '/api/direct-rooms', { userId: user.id })
  t.match(await direct(neighbour), /^403/)
  t.equal(await direct(outsider), await direct({ id: 'nobody' }))

  await admin.post('/api/direct-rooms', { userId: neighbour.id, forUserId: guest.id })
  t.equal(await direct(neighbour), '200', 'the backend can open a direct room for them')

  const path = `/api/rooms/${room.id}`
  await ann.patch(`${path}/members/${guest.id}`, { role: 'owner' })
  t.match(await outcome(guest, 'PUT', `${path}/members/${outsider.id}`), /^404/)
  t.match(await outcome(guest, 'PATCH', path, { visibility: 'public' }), /^403/)
  await guest.put(`${path}/bans/${ann.id}`)
  t.equal(await outcome(guest, 'DELETE', `${path}/bans/${ann.id}`), '204')
})

t.test('a setting lets them create rooms, browse and message anyone', async (t) => {
  const full = await startApp(t, { LINKROOM_JWT_SECRET: jwtSecret, LINKROOM_JWT_ACCESS: 'full' })
  const [one, other] = [await embedded(full, 'one'), await embedded(full, 'other')]
  t.equal((await one.get('/api/users')).users.length, 2)
  const room = await one.room([], { visibility: 'public' })
  t.match((await other.get('/api/directory')).rooms, [{ id: room.id }])
  t.equal(await outcome(other, 'POST', '/api/direct-rooms', { userId: one.id }), '201')
  t.equal(await outcome(other, 'POST', `/api/rooms/${room.id}/join`), '200')
})
