import { sql } from 'drizzle-orm'
import t from 'tap'
import { tokens } from '../../dist/accounts/tables.js'
import { startApp, until } from '../support/app.js'
import { openSocket } from '../support/socket.js'
import { invited, outcome, password, signIn } from './people.js'

const server = await startApp(t, { LINKROOM_PUBLIC_URL: 'https://chat.example.com' })
const ann = await invited(server, 'ann.王')
const withCookie = (headers) => signIn(server, ann.username, password, headers, { cookie: true })
const cookie = (await withCookie()).headers['set-cookie'].split(';')[0]

t.test('a username is taken as people type it, and a wrong one tells nothing', async (t) => {
  t.match((await signIn(server, ' ＡＮＮ。王 ', password.replace('c', 'ｃ'))).body, { id: ann.id, token: /^lr_/ })
  const wrong = await signIn(server, ann.username, password.toUpperCase())
  t.equal(wrong.status, 401)
  t.same((await signIn(server, 'nobody')).body, wrong.body)
})

t.test('the cookie is hidden from scripts, and secure where the page is', async (t) => {
  const plain = (await withCookie({ origin: server.url })).headers['set-cookie']
  t.match(plain, /; HttpOnly/)
  t.match(plain, /; SameSite=Lax/)
  t.notMatch(plain, /Secure/)
  t.match((await withCookie({ origin: 'https://chat.example.com' })).headers['set-cookie'], /; Secure/)
  t.equal((await withCookie({ origin: 'https://other.example' })).status, 403, 'another site cannot sign a visitor in')
})

const pages = [
  ['its own page', { origin: server.url }, true],
  ['the public URL, behind a proxy that rewrites Host', { origin: 'https://chat.example.com' }, true],
  ['a TLS proxy that passes Host on', { origin: 'https://alias.example', host: 'alias.example:443' }, true],
  ['a browser that vouches for the page', { origin: 'https://alias.example', 'sec-fetch-site': 'same-origin' }, true],
  ['another site', { origin: 'https://other.example' }, false],
  ['another port', { origin: 'http://127.0.0.1:1' }, false],
  ['a sibling subdomain', { origin: 'https://blog.example.com', 'sec-fetch-site': 'same-site' }, false],
  ['the public host over plain HTTP', { origin: 'http://chat.example.com', host: 'chat.example.com' }, false],
  ['a sandboxed frame', { origin: 'null' }, false],
  ['an undeclared proxy', { origin: 'https://other.example', 'x-forwarded-host': 'other.example' }, false],
]
for (const [page, given, allowed] of pages) {
  t.test(`a cookie from ${page} is ${allowed ? 'honoured' : 'refused'}`, async (t) => {
    const headers = { cookie: `theme=dark; ${cookie}`, ...given }
    t.equal((await server.anonymous.call('POST', '/api/rooms', { name: 'R' }, headers)).status, allowed ? 201 : 403)
    const socket = await openSocket(server.url, { headers })
    t.match(await socket.command({ type: 'ping' }), allowed ? { type: 'ack' } : { code: 'unauthorized' })
    t.equal((await socket.command({ type: 'auth', token: ann.token })).type, 'ready', 'a token works from anywhere')
    socket.close()
  })
}

t.test("a proxy's own Basic header leaves the cookie in force", async (t) => {
  t.equal(await outcome(server.anonymous, 'GET', '/api/me', undefined, { cookie, authorization: 'Basic YTpi' }), '200')
})

t.test('a session is renewed by use, and ends when it is not', async (t) => {
  const session = server.as((await signIn(server, ann.username, password, { 'user-agent': 'Phone' })).body.token)
  const current = async () => (await session.get('/api/users/me/tokens')).tokens.find((each) => each.current)
  const { id, name } = await current()
  t.equal(name, 'Phone')
  const expireAt = (expiresAt) =>
    server.platform.db.write(async (tx) => tx.orm.update(tokens).set({ expiresAt }).where(sql`id = ${id}`))
  await expireAt(Date.now() + 600_000)
  await session.get('/api/me')
  await until(async () => Date.parse((await current()).expiresAt) > Date.now() + 29 * 86_400_000)
  await expireAt(Date.now() - 1)
  t.equal(await outcome(session, 'GET', '/api/me'), '401 The token has expired.')
})

t.test('signing out clears the cookie, closes its sockets and leaves other sessions', async (t) => {
  const socket = await openSocket(server.url, { headers: { cookie, origin: server.url } })
  const answer = await server.anonymous.call('DELETE', '/api/session', undefined, { cookie })
  t.match(answer.headers['set-cookie'], /^linkroom_session=; Max-Age=0/)
  t.equal(await socket.closed, 4401)
  t.match(await outcome(server.anonymous, 'GET', '/api/me', undefined, { cookie }), /^401/)
  t.equal(await outcome(ann, 'GET', '/api/me'), '200')
  t.match(await outcome(await server.user('Bot', 'bot'), 'DELETE', '/api/session'), /^400 .*not a session/)
})
