import { setTimeout as sleep } from 'node:timers/promises'
import { sql } from 'drizzle-orm'
import fc from 'fast-check'
import t from 'tap'
import { createEventLog } from '../../dist/events/index.js'
import { pruneRoom } from '../../dist/messages/prune.js'
import { stored, upload } from '../files/support.js'
import { startApp, until } from '../support/app.js'
import { rowsOf, withDatabase } from './support/database.js'

const dayMs = 86_400_000
const history = async (user, room) => (await user.get(`/api/rooms/${room.id}/messages?limit=200`)).messages
const texts = (messages) => messages.map(({ text }) => text)
const summary = async (user, room) => (await user.get('/api/rooms')).rooms.find(({ id }) => id === room.id)
const eventsAfter = (user, room, after) => user.call('GET', `/api/rooms/${room.id}/events?after=${after}&limit=200`)

/**
 * Makes the room's events up to `seq` older by `days`. It uses the server's writer, because the server's reads do not
 * see another connection's write while a commit is being synced.
 */
const age = (server, room, seq, days) =>
  server.platform.db.write((tx) =>
    tx.execute(sql`update events set at = at - ${days * dayMs} where room_id = ${room.id} and seq <= ${seq}`),
  )

/** A restart with retention at 30 days, once its first sweep is over. */
async function sweep(server) {
  const next = await server.restart({ LINKROOM_RETENTION_DAYS: '30' })
  await until(() => next.logs.some(({ msg }) => msg.startsWith('retention expired')))
  return next
}

t.test('old messages go only once retention is set, and the rest stay as they were', async (t) => {
  let server = await startApp(t)
  const [ann, bo] = [await server.user('Ann'), await server.user('Bo')]
  const [room, other] = [await ann.room([bo]), await ann.room([bo])]
  const socket = await ann.socket()
  const old = await Promise.all(Array.from({ length: 450 }, (_, n) => socket.send(room, `bygone ${n} @Bo`)))
  const file = await upload(ann, 'bygone.txt', 'bygone bytes')
  await ann.send(room, 'bygone', { fileIds: [file.id], task: { type: 'bygone', number: 'bygone' } })
  const found = async (word) => (await bo.get(`/api/search?q=${word}`)).messages.length
  await until(() => found('bygone'))
  const edge = await ann.send(room, 'just young enough')
  await ann.send(room, 'new, @Bo', { replyToId: old[0].messageId })
  await ann.send(other, 'elsewhere')
  await age(server, room, edge.seq, 29)
  await age(server, room, edge.seq - 1, 2)

  server = await server.restart()
  await sleep(100)
  t.equal((await eventsAfter(bo, room, 0)).status, 200, 'off by default')

  server = await sweep(server)
  t.strictSame(texts(await history(bo, room)), ['just young enough', 'new, @Bo'])
  t.strictSame(texts(await history(bo, other)), ['elsewhere'])
  t.match(await summary(bo, room), { unreadCount: 2, mentionCount: 1 })
  t.match(await eventsAfter(bo, room, edge.seq - 2), { status: 410, body: { code: 'cursor_expired' } })
  t.match(await (await bo.socket()).subscribe(room, { after: 0 }), { code: 'cursor_expired' })
  t.equal((await eventsAfter(bo, room, edge.seq - 1)).body.events.length, 2)
  t.notMatch(JSON.stringify(await withDatabase(server.settings, rowsOf)), /bygone/, 'no table holds the text')
  await until(() => stored(server).length === 0, 'the file to be removed')
  t.strictSame([await found('bygone'), await until(() => found('young'))], [0, 1])
})

t.test('a room that has expired whole keeps its seq and counts on', async (t) => {
  let server = await startApp(t)
  const [ann, bo] = [await server.user('Ann'), await server.user('Bo')]
  const room = await ann.room([bo])
  await ann.send(room, 'bygone one')
  const last = await ann.send(room, 'bygone two')
  await age(server, room, last.seq, 31)
  server = await sweep(server)
  t.match(await history(bo, room), [{ id: last.id, text: '', deletedAt: String }])
  t.match(await summary(bo, room), { unreadCount: 0, lastMessage: null })
  t.match(await (await bo.socket()).subscribe(room, { after: last.seq }), { type: 'ack', seq: last.seq })

  const next = await ann.send(room, 'bygone three')
  t.equal(next.seq, last.seq + 1)
  t.match(await summary(bo, room), { unreadCount: 1 })
  await ann.send(room, 'new')
  await age(server, room, next.seq, 31)
  server = await sweep(server)
  t.strictSame(texts(await history(bo, room)), ['new'], 'the emptied message goes once it is not the newest')
})

t.test('whatever happened and wherever the cut falls, replays are whole and unread counts are right', async (t) => {
  const server = await startApp(t, { LINKROOM_RATE_LIMIT: 'off' })
  const [ann, bo] = [await server.user('Ann'), await server.user('Bo')]
  const context = { ...server.platform, events: await createEventLog(server.platform), extensions: [] }
  const step = fc.tuple(fc.constantFrom('send', 'send', 'edit', 'delete', 'react', 'read', 'prune'), fc.nat())

  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
    const room = await ann.room([bo])
    const head = async () => (await ann.get(`/api/rooms/${room.id}/messages?limit=1`)).seq
    let [alive, cut, readSeq] = [[], 0, 0]
    for (const [index, [action, pick]] of steps.entries()) {
      const message = alive[pick % alive.length]
      if (action === 'send') alive.push(await ann.send(room, `said ${index}`))
      if (action === 'edit' && message) await ann.patch(`/api/messages/${message.id}`, { text: `edited ${index}` })
      if (action === 'react' && message) await ann.put(`/api/messages/${message.id}/reactions/${encodeURI('👍')}`)
      if (action === 'delete' && message) {
        await ann.delete(`/api/messages/${message.id}`)
        alive = alive.filter((each) => each !== message)
      }
      if (action === 'read') {
        const seq = pick % ((await head()) + 1)
        await bo.put(`/api/rooms/${room.id}/read`, { seq })
        readSeq = Math.max(readSeq, seq)
      }
      if (action === 'prune') {
        cut = Math.max(cut, pick % ((await head()) + 1))
        await age(server, room, cut, 2)
        while ((await pruneRoom(context, room.id, Date.now() - dayMs)) > 0);
        alive = alive.filter(({ seq }) => seq > cut)
      }
      t.equal((await summary(bo, room)).unreadCount, alive.filter(({ seq }) => seq > readSeq).length)
    }
    const messages = await history(bo, room)
    const ids = (list) => list.map(({ id }) => id)
    t.strictSame(ids(messages.filter(({ deletedAt }) => !deletedAt)), ids(alive))
    const { events, seq } = (await eventsAfter(bo, room, cut)).body
    t.equal(events.length, seq - cut)
    const carried = events.filter(({ type }) => type.startsWith('message.')).map(({ message }) => message?.id)
    t.ok(carried.every(Boolean), 'every event has its message')
    const idle = messages.slice(0, -1).filter(({ id, seq }) => seq <= cut && !carried.includes(id))
    t.ok(idle.length <= 1, 'at most the one that was the newest is left over')
    return t.passing()
  })
  await fc.assert(property, { seed: 10, numRuns: 20, endOnFailure: true })
})

t.test('a retention that is not a number of days is refused', async (t) => {
  for (const value of ['30d', '-1', '0.5']) {
    await t.rejects(startApp(t, { LINKROOM_RETENTION_DAYS: value }), /LINKROOM_RETENTION_DAYS must be a whole number/)
  }
})
