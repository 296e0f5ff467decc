import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { cost } from '../../dist/accounts/password-hash.js'
import { freshSettings, onPostgres, realHashCost, startApp, until } from '../support/app.js'
import { startServer } from '../support/process.js'
import { invited, outcome, password, signIn } from './people.js'

const noAdmin = { LINKROOM_ADMIN_TOKEN: '' }

t.test('each start prints a link that works, until one is used', async (t) => {
  const settings = await freshSettings(t, noAdmin)
  async function start() {
    const server = await startServer(settings)
    t.teardown(() => server.kill())
    return { server, code: await until(() => server.output.stderr.match(/#\/setup\/(\S+)\n/)?.[1]) }
  }
  const first = await start()
  await first.server.kill()
  const { server, code } = await start()
  t.same(await server.anonymous.get('/api/auth'), { setupNeeded: true, registrationOpen: false })
  const { token } = await server.anonymous.post('/api/setup', { code, name: '管理员' })
  t.match(await server.as(token).get('/api/me'), { name: '管理员', admin: true, hasPassword: false })
  for (const used of [code, first.code]) {
    t.match(await outcome(server.anonymous, 'POST', '/api/setup', { code: used, name: 'Eve' }), /^401 .*has an admin/)
  }
  t.equal((await server.anonymous.get('/api/auth')).setupNeeded, false)
})

t.test('of many who race with the code, one wins; a refusal does not use it up', async (t) => {
  const server = await startApp(t, noAdmin)
  const code = await server.app.setupCode()
  const setup = (fields) => outcome(server.anonymous, 'POST', '/api/setup', { code, name: 'Ann', ...fields })
  t.match(await setup({ code: '' }), /^401 The setup code is wrong/)
  t.match(await setup({ cookie: true }), /^400 username is required/)
  t.match(await setup({ username: 'ann' }), /^400 password is required/)
  t.match(await setup({ name: 'LinkRoom' }), /^400 .*kept for the server/)
  const outcomes = await Promise.all([1, 2, 3, 4].map((n) => setup({ username: `ann${n}`, password })))
  t.same(outcomes.map((each) => each.slice(0, 3)).sort(), ['201', '401', '401', '401'])
  t.equal(await (await server.restart()).app.setupCode(), undefined)
})

t.test('a browser gets a cookie and no token, and can sign in again', async (t) => {
  const server = await startApp(t, noAdmin)
  const body = { code: await server.app.setupCode(), name: 'Ann', username: 'Ann', password, cookie: true }
  const answer = await server.anonymous.call('POST', '/api/setup', body, { origin: server.url })
  t.notOk('token' in answer.body)
  const cookie = answer.headers['set-cookie'].split(';')[0]
  t.match((await server.anonymous.call('GET', '/api/me', undefined, { cookie })).body, { admin: true, username: 'ann' })
  t.equal((await signIn(server, 'ann')).status, 201)
})

t.test('no secret is stored or logged as it was given', { skip: onPostgres && 'reads the SQLite files' }, async (t) => {
  const server = await startApp(t, { LINKROOM_LOG_LEVEL: 'trace' })
  const ann = await invited(server, 'ann')
  await signIn(server, 'a-password-in-the-wrong-field')
  const secrets = [
    ...[password, 'a-password-in-the-wrong-field', ann.token, server.admin.token],
    await server.app.setupCode(),
    (await server.user('Bot', 'bot')).token,
    (await server.admin.post('/api/invitations', {})).code,
  ]
  await server.stop()
  const dir = server.settings.LINKROOM_DATA_DIR
  const files = readdirSync(dir, { withFileTypes: true }).filter((entry) => entry.isFile())
  const stored = files.map(({ name }) => readFileSync(join(dir, name), 'utf8')).join() + JSON.stringify(server.logs)
  t.ok(stored.includes(`scrypt$${cost.join('$')}$`))
  t.same(realHashCost, [15, 8, 3])
  t.same(
    secrets.filter((secret) => stored.includes(secret)),
    [],
  )
})
