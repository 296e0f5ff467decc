import { sql } from 'drizzle-orm'
import t from 'tap'
import { startApp } from '../support/app.js'
import { seeded } from '../support/seeded.js'

async function start(t) {
  const server = await startApp(t, { LINKROOM_RATE_LIMIT: 'off' })
  const [ann, bot] = await Promise.all([server.user('Ann'), server.user('Bot', 'bot')])
  const room = await ann.room([bot])
  const summary = async () => (await ann.get('/api/rooms')).rooms[0]
  const run = (statement) => server.platform.db.write((tx) => tx.execute(statement))
  return { server, ann, bot, room, summary, run, socket: await bot.socket() }
}

t.test('counts and the last message are right after any deletions, across every size of block', async (t) => {
  const { server, ann, bot, room, summary, run, socket } = await start(t)
  const random = seeded(3)
  const live = []
  let sender = socket
  let current = server
  for (const seq of [0, 4_050, 9_000, 262_100, 600_000]) {
    if (seq > 0) {
      // Stands for a long stretch of other events.
      const jump = sql`update events set seq = ${seq} where seq = (select max(seq) from events)`
      await (current === server ? run(jump) : current.platform.db.write((tx) => tx.execute(jump)))
      current = await current.restart()
      sender = await bot.socket()
    }
    live.push(...(await Promise.all(Array.from({ length: 100 }, () => sender.send(room, 'x')))))
    await sender.command({ type: 'react', messageId: live[0].messageId, emoji: seq % 2 ? '👍' : '🎉' })
    await sender.command({ type: 'unreact', messageId: live[0].messageId, emoji: seq % 2 ? '👍' : '🎉' })
  }
  let readSeq = 0
  while (live.length > 0) {
    const doomed = Array.from({ length: 8 }, (_, n) => live.splice(n % 2 ? -1 : random() * live.length, 1)).flat()
    await Promise.all(doomed.map(({ messageId }) => sender.command({ type: 'delete', messageId })))
    readSeq = live.filter(({ seq }) => seq > readSeq)[Math.floor(random() * 6)]?.seq ?? readSeq
    await ann.put(`/api/rooms/${room.id}/read`, { seq: readSeq })
    const { unreadCount, lastMessage } = await summary()
    t.same([unreadCount, lastMessage?.id], [live.filter(({ seq }) => seq > readSeq).length, live.at(-1)?.messageId])
  }
})

t.test('neither reads the deleted messages', async (t) => {
  const { server, ann, room, bot, summary, run, socket } = await start(t)
  const other = await server.user('Other')
  await ann.put(`/api/rooms/${room.id}/members/${other.id}`)
  await other.send(room, 'kept')
  await Promise.all(Array.from({ length: 1_000 }, () => socket.send(room, 'spam')))
  await server.admin.delete(`/api/users/${bot.id}`)
  const expected = { unreadCount: 1, lastMessage: { text: 'kept' } }
  t.match(await summary(), expected)
  // A query that looked at these rows would now give another answer. The newest is always looked at.
  await run(sql`update messages set deleted_at = null where seq >= 64 and seq < (select max(seq) from messages)`)
  t.match(await summary(), expected)
})
