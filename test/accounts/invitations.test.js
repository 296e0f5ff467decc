import t from 'tap'
import { startApp, until } from '../support/app.js'
import { invited, outcome, password } from './people.js'

const server = await startApp(t, { LINKROOM_PUBLIC_URL: 'https://chat.example.com' })
const { admin, anonymous } = server
const register = (code, username, on = server) =>
  outcome(on.anonymous, 'POST', '/api/register', { code, name: 'N', username, password })
const check = (code) => outcome(anonymous, 'POST', '/api/invitations/check', { code })

t.test('registration is closed unless a setting opens it', async (t) => {
  t.match(await register(undefined, 'eve'), /^403 Registration is closed/)
  t.match(await register('inv_made-up', 'eve'), /^404/)
  const open = await startApp(t, { LINKROOM_REGISTRATION: 'Open' })
  t.equal(await register(undefined, 'eve', open), '201')
  t.same(await open.anonymous.get('/api/auth'), { setupNeeded: true, registrationOpen: true })
})

t.test('a newcomer lands in the rooms that the invitation names', async (t) => {
  const room = await admin.room()
  const ann = await invited(server, 'ann', { roomIds: [room.id, room.id] })
  t.equal(ann.admin, false)
  t.match((await ann.get(`/api/rooms/${room.id}/events?after=0`)).events, [
    { seq: 1, type: 'member.joined', user: { id: ann.id }, by: { id: 'admin' } },
  ])
  t.match(await outcome(admin, 'POST', '/api/invitations', { roomIds: ['none'] }), /^404 .*no such room/)
})

t.test('uses are counted exactly, and a refused registration is not one', async (t) => {
  const { id, code, url } = await admin.post('/api/invitations', { maxUses: 2, note: 'For the team' })
  t.equal(url, `https://chat.example.com/#/invite/${code}`)
  t.match(await anonymous.post('/api/invitations/check', { code }), { invitedBy: 'Administrator' })
  t.match(await register(code, 'ＡＮＮ'), /^409 The username "ann" is taken/)
  t.match(await register(code, 'two words'), /^400 username may hold only/)
  t.match((await admin.get('/api/invitations')).invitations, [{ id, note: 'For the team', uses: 0, code: undefined }])
  const outcomes = await Promise.all(['b', 'c', 'd'].map((username) => register(code, username)))
  t.same(outcomes.map((each) => each.slice(0, 3)).sort(), ['201', '201', '404'])
  t.same((await admin.get('/api/invitations')).invitations, [])
})

t.test('an invitation ends when it is withdrawn, expires, or its sender is demoted', async (t) => {
  const withdrawn = await admin.post('/api/invitations', {})
  await admin.delete(`/api/invitations/${withdrawn.id}`)
  t.match(await check(withdrawn.code), /^404/)

  const brief = await admin.post('/api/invitations', { expiresIn: 1 })
  await until(async () => (await check(brief.code)) !== '200')
  t.match(await register(brief.code, 'late'), /^404/)

  await admin.post('/api/users', { name: 'Stays', kind: 'person', admin: true })
  const boss = await invited(server, 'boss', { admin: true })
  const { code } = await boss.post('/api/invitations', { admin: true })
  t.equal(await check(code), '200')
  await admin.patch(`/api/users/${boss.id}`, { admin: false })
  t.match(await register(code, 'boss2'), /^404/)
})
