import t from 'tap'
import { everyPage, outcome } from '../accounts/people.js'
import { startApp, until } from '../support/app.js'

const server = await startApp(t)
const [owner, mod, bob] = [await server.user('Owner'), await server.user('Mod'), await server.user('Bob')]

async function moderated() {
  const room = await owner.room([mod, bob], { visibility: 'public' })
  const path = `/api/rooms/${room.id}`
  await owner.patch(`${path}/members/${mod.id}`, { role: 'moderator' })
  return { room, path, says: (user) => outcome(user, 'POST', `${path}/messages`, { text: 'hi' }) }
}

t.test('a muted member reads but cannot write, even after joining again', async (t) => {
  const { room, path, says } = await moderated()
  const earlier = await bob.send(room, 'earlier')
  await mod.put(`${path}/mutes/${bob.id}`)
  t.equal(await says(bob), '403 You are muted in this room.')
  t.match(await outcome(bob, 'PATCH', `/api/messages/${earlier.id}`, { text: 'x' }), /^403/)
  t.match(await outcome(bob, 'PUT', `/api/messages/${earlier.id}/reactions/${encodeURIComponent('👍')}`), /^403/)
  t.equal(await outcome(bob, 'GET', `${path}/messages`), '200')
  await bob.post(`${path}/leave`)
  t.same((await bob.post(`${path}/join`)).muted, { until: null })
  t.match(await says(bob), /^403/)
  t.same((await mod.get(`${path}/members?q=bob`)).members[0].muted, { until: null })
  await mod.delete(`${path}/mutes/${bob.id}`)
  t.equal(await says(bob), '201')
})

t.test('a timed mute replaces a lasting one, and ends by itself', async (t) => {
  const { path, says } = await moderated()
  await mod.put(`${path}/mutes/${bob.id}`, { seconds: 600 })
  t.match(await says(bob), /^403 You are muted in this room until \d{4}-/)
  await mod.put(`${path}/mutes/${bob.id}`, { seconds: 1 })
  await until(async () => (await says(bob)) === '201')
  t.equal((await bob.get(path)).muted, null)
})

t.test('one who is kicked can come back; one who is banned cannot', async (t) => {
  const { path } = await moderated()
  await mod.delete(`${path}/members/${bob.id}`)
  await bob.post(`${path}/join`)
  await mod.put(`${path}/bans/${bob.id}`)
  t.match(await outcome(bob, 'GET', `${path}/messages`), /^403/)
  t.equal(await outcome(bob, 'POST', `${path}/join`), '403 You are banned from this room.')
  t.match(await outcome(owner, 'PUT', `${path}/members/${bob.id}`), /^409 "Bob" is banned/)
  t.match((await mod.get(`${path}/bans`)).users, [{ id: bob.id }])
  await mod.delete(`${path}/bans/${bob.id}`)
  t.equal(await outcome(bob, 'POST', `${path}/join`), '200')
  const { events } = await bob.get(`${path}/events?after=1`)
  t.same(
    events.map(({ type, cause }) => cause ?? type),
    ['removed', 'member.joined', 'member.banned', 'banned', 'member.unbanned', 'member.joined'],
  )
})

t.test('a moderator has no power over an owner, another moderator or themselves', async (t) => {
  const { path } = await moderated()
  await owner.patch(`${path}/members/${bob.id}`, { role: 'moderator' })
  for (const user of [owner, bob]) {
    for (const [method, part] of [
      ['PUT', 'mutes'],
      ['PUT', 'bans'],
      ['DELETE', 'members'],
    ]) {
      t.match(await outcome(mod, method, `${path}/${part}/${user.id}`), /^403 A moderator cannot/)
    }
  }
  await owner.put(`${path}/mutes/${mod.id}`)
  t.match(await outcome(mod, 'DELETE', `${path}/mutes/${mod.id}`), /^403/)
  t.match(await outcome(mod, 'PATCH', path, { topic: 'Heard anyway' }), /^403 You are muted/)
  await server.admin.put(`${path}/mutes/${owner.id}`)
  t.match(await outcome(owner, 'DELETE', `${path}/mutes/${owner.id}`), /^403/)
})

t.test('the record says who did what and why, and only moderators see the reason', async (t) => {
  const { room, path } = await moderated()
  await mod.put(`${path}/mutes/${bob.id}`, { seconds: 60, reason: '刷屏' })
  for (const _twice of [1, 2]) await owner.delete(`${path}/mutes/${bob.id}`)
  for (const _twice of [1, 2]) await mod.delete(`${path}/members/${bob.id}?reason=again`)
  for (const _twice of [1, 2]) await server.admin.put(`${path}/bans/${bob.id}`, { reason: 'spam' })
  const records = await everyPage(mod, `${path}/moderation?limit=3`, 'records')
  t.same(
    records.map(({ action, by, user, reason }) => [by.name, action, user.name, reason]),
    [
      ['Administrator', 'ban', 'Bob', 'spam'],
      ['Mod', 'kick', 'Bob', 'again'],
      ['Owner', 'unmute', 'Bob', null],
      ['Mod', 'mute', 'Bob', '刷屏'],
    ],
  )
  t.match(records[3], { roomId: room.id, until: String })
  t.same((await server.admin.get('/api/moderation?limit=4')).records, records)
  t.notMatch(JSON.stringify(await mod.get(`${path}/events?after=0`)), /刷屏|spam/)
  t.match(await outcome(mod, 'GET', `${path}/moderation?after=x`), /^400 after must be/)
})
