import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { freshSettings, until } from '../support/app.js'
import { startServer } from '../support/process.js'
import { seeded } from '../support/seeded.js'

/** A loopback webhook that records the messages that it is told of. */
async function webhookReceiver(t) {
  const messageIds = new Set()
  const server = createServer((request, response) =>
    json(request).then(
      ({ data }) => response.end(void messageIds.add(data.message.id)),
      () => {},
    ),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}/`, messageIds }
}

async function wholeHistory(user, room) {
  const all = []
  for (;;) {
    const { messages } = await user.get(`/api/rooms/${room.id}/messages?limit=200&after=${all.at(-1)?.seq ?? 0}`)
    if (messages.length === 0) return all
    all.push(...messages)
  }
}

/**
 * Kills a real server at random moments while senders keep it busy, each resending what was not acknowledged.
 * Throws unless every acknowledged message is there once, at its seq, and every mirrored one was delivered.
 */
export async function killLoop(t, { kills, seed }) {
  const random = seeded(seed)
  let server = await startServer(await freshSettings(t, { LINKROOM_RATE_LIMIT: 'off' }))
  t.teardown(() => server.kill())
  const users = await Promise.all([1, 2, 3, 4].map((n) => server.user(`Sender ${n}`)))
  const room = await server.admin.room(users)
  const receiver = await webhookReceiver(t)
  const destination = await server.admin.post('/api/destinations', {
    name: 'Receiver',
    kind: 'webhook',
    url: receiver.url,
  })
  const mirror = {
    roomId: room.id,
    destinationId: destination.id,
    events: ['message.created'],
    filter: { keywords: ['alert'] },
  }
  const { seq: firstSeq } = await server.admin
    .post('/api/mirrors', mirror)
    .then(() => server.admin.get(`/api/rooms/${room.id}/messages`))

  const acks = new Map()
  const unacknowledged = users.map(() => new Map())
  let made = 0

  async function load(socket, open, stop) {
    const send = async ([clientId, text]) => {
      const answer = await socket.send(room, text, { clientId })
      assert.equal(answer.type, 'ack')
      acks.set(clientId, { id: answer.messageId, seq: answer.seq, text })
      open.delete(clientId)
    }
    await Promise.all([...open].map(send))
    while (!stop) {
      for (let n = 0; n < 8; n++) open.set(`c${++made}`, `${made % 100 === 0 ? 'alert' : 'chat'} ${made}`)
      await Promise.all([...open].map(send))
    }
  }

  for (let round = 0; round <= kills; round++) {
    const last = round === kills
    const sockets = await Promise.all(users.map((user) => user.socket()))
    const loads = Promise.all(
      sockets.map((socket, index) => Promise.race([load(socket, unacknowledged[index], last), socket.closed])),
    )
    if (!last) {
      await sleep(10 + random() * 250)
      await server.kill()
    }
    await loads
    if (!last) server = await startServer(server.settings)
  }

  const stored = await wholeHistory(users[0], room)
  assert.equal(stored.length, made)
  for (const [index, { id, seq, text, clientId }] of stored.entries()) {
    assert.equal(seq, firstSeq + index + 1)
    assert.deepEqual({ id, seq, text }, acks.get(clientId))
  }
  const alerts = stored.filter(({ text }) => text.startsWith('alert'))
  await until(() => alerts.every(({ id }) => receiver.messageIds.has(id)), 'every mirrored message', 120_000)
  assert.equal(receiver.messageIds.size, alerts.length)
  return { messages: stored.length, mirrored: alerts.length }
}
