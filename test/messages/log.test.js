import assert from 'node:assert/strict'
import fc from 'fast-check'
import t from 'tap'
import { applyEvent } from '../../dist/protocol/apply-event.js'
import { startApp } from '../support/app.js'

const server = await startApp(t, { LINKROOM_RATE_LIMIT: 'off' })
const users = await Promise.all(['Ann', 'Bob', 'Cat'].map((name) => server.user(name)))
const sockets = await Promise.all(users.map((user) => user.socket()))

const step = fc.record({
  type: fc.constantFrom('send', 'send', 'reply', 'edit', 'delete', 'react', 'react', 'unreact', 'pin', 'unpin', 'read'),
  user: fc.nat(2),
  target: fc.nat(),
  text: fc.constantFrom('hello', '@Bob 看这里', '@Cat and @Ann', '😀'.repeat(150), 'see `code`'),
  emoji: fc.constantFrom('👍', '🎉'),
})

function commandOf({ type, target, text, emoji }, roomId, ids) {
  const messageId = ids[target % ids.length]
  if (type === 'send' || !messageId) return { type: 'send', roomId, text }
  if (type === 'reply') return { type: 'send', roomId, text, replyToId: messageId }
  if (type === 'read') return { type, roomId, seq: target % 20 }
  return { type, messageId, ...(type === 'edit' && { text }), ...(type.endsWith('react') && { emoji }) }
}

t.test('history at any seq, plus the events after it, equals history now', async (t) => {
  const rounds = fc.array(fc.array(step, { minLength: 1, maxLength: 5 }), { minLength: 4, maxLength: 10 })
  const property = fc.asyncProperty(rounds, async (steps) => {
    const room = await users[0].room(users.slice(1))
    const history = () => users[0].get(`/api/rooms/${room.id}/messages?limit=200`)
    const listener = await users[1].socket()
    await listener.subscribe(room)
    const ids = []
    const snapshots = []
    for (const together of steps) {
      const [snapshot, ...answers] = await Promise.all([
        history(),
        ...together.map((each) => sockets[each.user].command(commandOf(each, room.id, ids))),
      ])
      snapshots.push(snapshot)
      assert.ok(answers.every(({ code }) => code !== 'internal'))
      ids.push(...answers.flatMap(({ messageId }) => messageId ?? []))
    }

    const now = await history()
    await listener.next({ roomId: room.id, seq: now.seq })
    listener.close()
    const live = listener.events()
    assert.deepEqual(
      live.map(({ seq }) => seq),
      live.map((_, index) => index + 1),
    )
    for (const { messages, seq } of snapshots) {
      const { events: replayed } = await users[2].get(`/api/rooms/${room.id}/events?after=${seq}&limit=200`)
      assert.deepEqual(replayed.reduce(applyEvent, messages), now.messages)
      assert.deepEqual(live.slice(seq).reduce(applyEvent, messages), now.messages)
    }
    for (const user of users) {
      const entry = (await user.get('/api/rooms')).rooms.find(({ id }) => id === room.id)
      const unread = now.messages.filter(({ seq, deletedAt }) => seq > entry.readSeq && !deletedAt)
      assert.equal(entry.unreadCount, unread.length)
      assert.equal(
        entry.mentionCount,
        unread.filter(({ mentions }) => mentions?.some(({ userId }) => userId === user.id)).length,
      )
    }
  })
  await t.resolves(fc.assert(property, { seed: 7, numRuns: 25 }))
})
