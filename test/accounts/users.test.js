import fc from 'fast-check'
import t from 'tap'
import { foldName, oneLine } from '../../dist/accounts/index.js'
import { startApp } from '../support/app.js'
import { everyPage, outcome } from './people.js'

const server = await startApp(t)
const { admin } = server

t.test('tokens are listed without their secret, and revoking one closes its sockets alone', async (t) => {
  const bot = await server.user('Bot', 'bot')
  const second = await bot.post('/api/users/me/tokens', { name: 'CI' })
  const { tokens } = await bot.get('/api/users/me/tokens')
  t.match(tokens, [{ id: second.id, name: 'CI', current: false, expiresAt: null }, { current: true }])
  t.notMatch(JSON.stringify(tokens), /lr_|hash/)
  const [kept, revoked] = [await bot.socket(), await server.as(second.token).socket()]
  const other = await server.user('Other')
  t.match(await outcome(other, 'DELETE', `/api/users/me/tokens/${second.id}`), /^404/)
  await admin.delete(`/api/users/${bot.id}/tokens/${second.id}`)
  t.equal(await revoked.closed, 4401)
  t.match(await outcome(server.as(second.token), 'GET', '/api/me'), /^401/)
  t.equal((await kept.command({ type: 'ping' })).type, 'ack')
})

t.test('a token that expires closes its socket, and cannot make one that lasts', async (t) => {
  const bot = await server.user('Bot', 'bot')
  const expiring = async (expiresIn) => server.as((await bot.post('/api/users/me/tokens', { expiresIn })).token)
  t.match(await outcome(await expiring(600), 'POST', '/api/users/me/tokens', {}), /^403 A token that expires/)
  const brief = await expiring(3)
  t.equal(await (await brief.socket()).closed, 4401)
  t.equal(await outcome(brief, 'GET', '/api/me'), '401 The token has expired.')
})

t.test('a user has at most 100 tokens', async (t) => {
  const bot = await server.user('Bot', 'bot')
  await Promise.all(Array.from({ length: 99 }, () => bot.post('/api/users/me/tokens', {})))
  t.match(await outcome(bot, 'POST', '/api/users/me/tokens', {}), /^413 A user can have 100 tokens/)
})

t.test('disabling closes sockets and refuses tokens until the user is enabled again', async (t) => {
  const ann = await server.user('Disabled Ann')
  const socket = await ann.socket()
  t.ok((await admin.patch(`/api/users/${ann.id}`, { disabled: true })).disabledAt)
  t.equal(await socket.closed, 4401)
  t.equal(await outcome(ann, 'GET', '/api/me'), '401 This account has been disabled.')
  t.same((await admin.get('/api/users?q=disabled')).users, [])
  t.match((await admin.get('/api/accounts?q=disabled')).accounts, [{ id: ann.id }])
  await admin.patch(`/api/users/${ann.id}`, { disabled: false })
  t.equal(await outcome(ann, 'GET', '/api/me'), '200')
})

t.test('a rename reaches history and open sockets', async (t) => {
  const ann = await server.user('Ann')
  const room = await ann.room()
  await ann.send(room, 'before')
  const socket = await ann.socket()
  await socket.subscribe(room)
  await ann.patch('/api/me', { name: ' 安娜\r\n\u202e👩‍💻 ' })
  await ann.get('/api/me')
  await socket.send(room, 'after')
  t.equal((await socket.next({ type: 'message.created' })).message.sender.name, '安娜 👩‍💻')
  t.equal((await ann.get(`/api/rooms/${room.id}/messages`)).messages[0].sender.name, '安娜 👩‍💻')
})

t.test('nobody passes for the system user', async (t) => {
  const ann = await server.user('Ann')
  for (const name of ['linkroom', ' LinkRoom ', 'ｌｉｎｋｒｏｏｍ', 'link\u200broom', 'link room\u3164']) {
    t.match(await outcome(ann, 'PATCH', '/api/me', { name }), /^400 .*kept for the server/)
    t.match(await outcome(admin, 'POST', '/api/users', { name, kind: 'bot' }), /^400/)
  }
  t.match(await outcome(ann, 'PATCH', '/api/me', { name: '\u200b\u3164' }), /^400 name must not be blank/)
  for (const id of ['linkroom', 'admin']) {
    t.match(await outcome(admin, 'POST', `/api/users/${id}/tokens`, {}), /^403 .*built in/)
    t.match(await outcome(admin, 'PATCH', `/api/users/${id}`, { disabled: true }), /^403/)
    t.match(await outcome(admin, 'DELETE', `/api/users/${id}`), /^403/)
  }
  t.match(await outcome(ann, 'POST', '/api/rooms', { name: 'R', members: ['linkroom'] }), /^404/)
})

t.test('the last administrator stays, even when two remove each other at once', async (t) => {
  const make = async (kind) => {
    const made = await admin.post('/api/users', { name: 'Boss', kind, admin: true })
    return { ...made, ...server.as(made.token) }
  }
  await make('bot')
  const first = await make('person')
  for (const [method, body] of [['PATCH', { admin: false }], ['PATCH', { disabled: true }], ['DELETE']]) {
    t.match(await outcome(first, method, `/api/users/${first.id}`, body), /^409 This is the last administrator/)
  }
  const second = await make('person')
  const demote = (by, user) => outcome(by, 'PATCH', `/api/users/${user.id}`, { admin: false })
  const outcomes = await Promise.all([demote(first, second), demote(second, first)])
  t.equal(outcomes.filter((each) => each === '200').length, 1)
})

t.test('a demoted administrator stops hearing rooms that they only looked in on', async (t) => {
  const made = await admin.post('/api/users', { name: 'Boss', kind: 'bot', admin: true })
  const room = await (await server.user('Ann')).room()
  const socket = await server.as(made.token).socket()
  t.equal((await socket.subscribe(room)).type, 'ack')
  await admin.patch(`/api/users/${made.id}`, { admin: false })
  t.match(await socket.next({ type: 'unsubscribed' }), { roomId: room.id, code: 'not_found' })
})

t.test('lists page through namesakes once each, and search takes text as text', async (t) => {
  const names = ['Zed 100%', 'zed_a', 'ＺＥＤ', 'Zed', 'zed', '小Zed王']
  const made = await Promise.all(names.map((name) => server.user(name)))
  for (const [path, field] of [
    ['/api/users', 'users'],
    ['/api/accounts', 'accounts'],
  ]) {
    const found = await everyPage(admin, `${path}?q=zEd&limit=2`, field)
    t.same(found.map(({ id }) => id).sort(), made.map(({ id }) => id).sort())
    t.same(
      (await admin.get(`${path}?q=%25`))[field].map(({ name }) => name),
      ['Zed 100%'],
    )
    t.same((await admin.get(`${path}?q=zed&kind=bot`))[field], [])
    t.match(await outcome(admin, 'GET', `${path}?after=nonsense`), /^400 after must be/)
  }
})

t.test('a cleaned name is one line, and cleaning it again changes nothing', async (t) => {
  const awkward = fc.oneof(fc.fullUnicode(), fc.constantFrom(' ', '\n', '\r', '\u2028', '\u202e', '\u200b', '\u0085'))
  const holds = fc.property(fc.stringOf(awkward), (text) => {
    const name = oneLine(text)
    return name === undefined || (oneLine(name) === name && !/[\r\n\u2028\u202e]/.test(foldName(name)))
  })
  t.doesNotThrow(() => fc.assert(holds, { seed: 6, numRuns: 2_000 }))
})
