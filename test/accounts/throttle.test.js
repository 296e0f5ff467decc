import { sql } from 'drizzle-orm'
import t from 'tap'
import { passwordAttempts } from '../../dist/accounts/tables.js'
import { networkOf } from '../../dist/accounts/throttle.js'
import { hashSecret, newId } from '../../dist/platform/ids.js'
import { onPostgres, startApp } from '../support/app.js'
import { invited, password, signIn } from './people.js'

let server = await startApp(t, { LINKROOM_TRUSTED_PROXIES: '127.0.0.1', LINKROOM_RATE_LIMIT: 'off' })
const root = t
const ann = await invited(server, 'ann')
const from = (address, username, given = password) => signIn(server, username, given, { 'x-forwarded-for': address })

/** Stores failures, without the cost of a hash for each. */
function failures(count, attempt) {
  const rows = Array.from({ length: count }, (_, n) => attempt(n)).map(([username, address]) => ({
    id: newId(),
    account: hashSecret(username),
    address,
    at: Date.now(),
  }))
  return server.platform.db.write(async (tx) => tx.orm.insert(passwordAttempts).values(rows))
}

t.test('guesses made at once are each counted, by every server, until the window passes', async (t) => {
  const answers = await Promise.all(Array.from({ length: 25 }, (_, n) => from('192.0.2.1', n % 2 ? 'ANN' : 'ann', 'x')))
  t.same(answers.map(({ status }) => status).sort(), [...Array(10).fill(401), ...Array(15).fill(429)])

  if (!onPostgres) await server.stop()
  server = await startApp(root, server.settings)
  const refused = await from('192.0.2.1', 'ann')
  t.match(refused, { status: 429, body: { code: 'rate_limited', message: /10 in 15 minutes/ } })
  t.ok(refused.headers['retry-after'] > 0 && refused.headers['retry-after'] <= 900)
  t.equal((await from('192.0.2.2', 'ann')).status, 201, 'the user is not locked out elsewhere')

  await server.platform.db.write(async (tx) => tx.orm.update(passwordAttempts).set({ at: sql`at - 900000` }))
  t.equal((await from('192.0.2.1', 'ann')).status, 201)
})

t.test('guesses spread over addresses are limited too, and a reset lifts that', async (t) => {
  await failures(50, (n) => ['ann', `198.51.100.${n}`])
  t.match((await from('192.0.2.3', 'ann')).body.message, /for this account: the limit is 50/)
  const reset = await server.admin.post(`/api/users/${ann.id}/password`, {})
  t.equal((await from('192.0.2.3', 'ann', reset.password)).status, 201)
})

t.test('so are guesses spread over accounts, which a good sign-in does not wipe', async (t) => {
  await invited(server, 'eve')
  await failures(99, (n) => [`user${n}`, networkOf('2001:db8::1')])
  t.equal((await from('2001:db8::2', 'eve')).status, 201)
  t.equal((await from('2001:db8::3', 'nobody')).status, 401)
  t.match((await from('2001:db8::4', 'anybody')).body.message, /from this address: the limit is 100/)
  t.equal((await from('2001:db8:0:1::1', 'eve')).status, 201)
  t.equal(networkOf('::ffff:192.0.2.1'), networkOf('192.0.2.1'))
})
