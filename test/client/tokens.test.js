import { SignJWT } from 'jose'
import { Api } from 'linkroom/client'
import t from 'tap'
import { startApp, until } from '../support/app.js'
import { connectFor, listen, startProxy } from './support.js'

const secret = 'a-secret-of-the-host-application-32'
const server = await startApp(t, { LINKROOM_JWT_SECRET: secret })
const jwt = (sub, seconds) =>
  new SignJWT({ sub, name: '安娜', exp: Math.ceil(Date.now() / 1000) + seconds })
    .setProtectedHeader({ alg: 'HS256' })
    .sign(Buffer.from(secret))
const newToken = (user) => server.admin.post(`/api/users/${user.id}/tokens`, { name: 'test' })
const revoke = (user, { id }) => server.admin.delete(`/api/users/${user.id}/tokens/${id}`)

t.test('a JWT is renewed on the open socket before it expires', async (t) => {
  let calls = 0
  const client = await connectFor(t, server.url, () => jwt('anna', calls++ === 0 ? 3 : 3_600))
  const firstExpiry = Date.now() + 4_200
  await until(() => Date.now() > firstExpiry)
  t.match(await client.request('GET /api/me'), { name: '安娜' })
  t.same([calls, client.states, client.errors], [2, [], []])
})

t.test('a revoked token is replaced from the function, which may fail at first', async (t) => {
  const ann = await server.user('Ann')
  const room = await ann.room()
  const first = await newToken(ann)
  const answers = [() => first.token, () => Promise.reject(new Error('down')), () => first.token, () => ann.token]
  const client = await connectFor(t, server.url, () => answers.shift()())
  const heard = await listen(client, room)
  await revoke(ann, first)
  await until(() => client.states.length > 0)
  await client.send(room.id, { text: 'back' })
  await until(() => heard.texts().includes('back'))
  t.same([answers.length, client.states], [0, ['reconnecting', 'connected']])
})

t.test('a revoked token with no replacement closes the client', async (t) => {
  const ann = await server.user('Ann')
  const room = await ann.room()
  const only = await newToken(ann)
  const clients = [await connectFor(t, server.url, only.token), await connectFor(t, server.url, () => only.token)]
  await revoke(ann, only)
  for (const client of clients) {
    await until(() => client.states.length > 0)
    await t.rejects(client.send(room.id, { text: 'late' }), { code: 'unauthorized' })
    t.equal(client.state, 'closed')
  }
})

t.test("what one user wrote is never sent as another's", async (t) => {
  const [ann, bo] = [await server.user('Ann'), await server.user('Bo')]
  const room = await ann.room([bo])
  const proxy = await startProxy(t, server.url)
  const tokens = [ann.token, bo.token]
  const client = await connectFor(t, proxy.url, () => tokens.shift())
  proxy.cut()
  await t.rejects(client.send(room.id, { text: 'from Ann' }), { code: 'unauthorized', message: /another user/ })
  t.same((await ann.get(`/api/rooms/${room.id}/messages`)).messages, [])
})

t.test('requests share a token, and one new token when it is refused', async (t) => {
  const ann = await server.user('Ann')
  const tokens = ['stale', ann.token]
  const api = new Api({ url: server.url, token: () => tokens.shift() })
  t.match(await Promise.all([api.request('GET /api/me'), api.request('GET /api/me')]), [{ id: ann.id }, { id: ann.id }])
})

t.test('subscriptions hear of refused credentials, and not of a close that was asked for', async (t) => {
  const ann = await server.user('Ann')
  const room = await ann.room()
  const only = await newToken(ann)
  const ends = []
  const [closed, revoked] = [await connectFor(t, server.url, only.token), await connectFor(t, server.url, only.token)]
  for (const client of [closed, revoked]) await listen(client, room, { onEnd: ({ code }) => ends.push(code) })
  closed.close()
  await revoke(ann, only)
  await until(() => revoked.state === 'closed')
  t.same(ends, ['unauthorized'])
})

t.test('a request can be aborted while its token function hangs', async (t) => {
  const api = new Api({ url: server.url, token: () => new Promise(() => {}) })
  await t.rejects(api.request('GET /api/me', { signal: AbortSignal.timeout(20) }), { name: 'TimeoutError' })
  await t.rejects(api.request('GET /api/me', { signal: AbortSignal.abort() }), { name: 'AbortError' })
})
