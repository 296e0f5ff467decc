import { existsSync, readdirSync } from 'node:fs'
import { eq, is } from 'drizzle-orm'
import { SQLiteTable } from 'drizzle-orm/sqlite-core'
import t from 'tap'
import { users } from '../../dist/accounts/tables.js'
import { erasures } from '../../dist/moderation/tables.js'
import { embedded, invited, jwt, jwtSecret, outcome, signIn } from '../accounts/people.js'
import { startApp, until } from '../support/app.js'

/** The names of the tables that hold `pattern` anywhere. */
async function tablesHolding({ platform }, pattern) {
  const dist = new URL('../../dist/', import.meta.url)
  const files = readdirSync(dist)
    .map((feature) => new URL(`${feature}/tables.js`, dist))
    .filter(existsSync)
  const found = []
  for (const file of files) {
    for (const [name, table] of Object.entries(await import(file))) {
      if (is(table, SQLiteTable) && pattern.test(JSON.stringify(await platform.db.orm.select().from(table))))
        found.push(name)
    }
  }
  return found
}

t.test('erasing a user leaves nothing of their name or words', async (t) => {
  const server = await startApp(t)
  const [gone, bob] = [await invited(server, 'zelda'), await server.user('Bob')]
  const room = await gone.room([bob])
  const left = await bob.room([gone])
  const direct = await gone.post('/api/direct-rooms', { userId: bob.id })
  for (const each of [left, direct]) await gone.send(each, 'zelda wrote this')
  const reply = await bob.send(room, 'a reply', { replyToId: (await gone.send(room, 'zelda asked')).id })
  await gone.put(`/api/messages/${reply.id}/reactions/${encodeURIComponent('👍')}`)
  const { task } = await bob.send(room, 'approve?', { task: { type: 'leave', number: '1' } })
  await gone.patch(`/api/tasks/${task.id}`, { status: 'approved', opinion: 'fine by zelda' })
  await gone.post(`/api/rooms/${left.id}/leave`)
  const [own, watching] = [await gone.socket(), await bob.socket()]
  await watching.subscribe(room)
  t.not((await tablesHolding(server, /zelda/)).length, 0)

  t.equal(await outcome(server.admin, 'DELETE', `/api/users/${gone.id}`), '204')
  t.equal(await own.closed, 4401)
  t.same(await tablesHolding(server, /zelda/), [])
  t.match(await watching.next({ type: 'member.left' }), { cause: 'erased', user: { name: 'Deleted user' } })
  await watching.next({ type: 'message.deleted' })
  t.match((await bob.get(`/api/rooms/${room.id}/messages`)).messages, [
    { text: /^$/, sender: { id: gone.id, name: 'Deleted user' } },
    { text: 'a reply', reactions: undefined },
  ])
  t.match(await bob.get(`/api/rooms/${room.id}`), { role: 'owner', memberCount: 1 })
  t.equal((await bob.get(`/api/rooms/${direct.id}`)).peer.name, 'Deleted user')
  t.match((await server.admin.get('/api/moderation')).records, [
    { action: 'erase', user: { id: gone.id }, roomId: null },
  ])

  t.equal((await signIn(server, 'zelda')).status, 401)
  t.match(await outcome(bob, 'PUT', `/api/rooms/${room.id}/members/${gone.id}`), /^404/)
  t.match(await outcome(server.admin, 'PATCH', `/api/users/${gone.id}`, { disabled: false }), /^404/)
  t.not((await invited(server, 'zelda')).id, gone.id)
})

t.test('an erased user of the host application starts afresh at their next sign-in', async (t) => {
  const server = await startApp(t, { LINKROOM_JWT_SECRET: jwtSecret })
  const guest = await embedded(server, 'guest-17')
  await server.admin.room([guest])
  const socket = await guest.socket()
  await server.admin.delete(`/api/users/${guest.id}`)
  t.equal(await socket.closed, 4401)
  t.same(await tablesHolding(server, /guest-17/), [])
  t.same((await server.as(jwt({ sub: 'guest-17' })).get('/api/rooms')).rooms, [])
})

t.test('an erasure that a crash cut short is finished at the next start', async (t) => {
  const first = await startApp(t)
  const gone = await first.user('Gone')
  const room = await gone.room()
  await gone.send(room, 'left behind')
  await first.platform.db.write(async (tx) => {
    await tx.orm.update(users).set({ disabledAt: tx.now, erasedAt: tx.now }).where(eq(users.id, gone.id))
    await tx.orm.insert(erasures).values({ userId: gone.id, byId: 'admin' })
  })
  const server = await first.restart()
  await until(async () => (await server.platform.db.orm.select().from(erasures)).length === 0)
  t.same(await tablesHolding(server, /left behind/), [])
  t.same((await server.admin.get(`/api/rooms/${room.id}/members`)).members, [])
})
