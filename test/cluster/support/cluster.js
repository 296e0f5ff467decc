import { connect } from 'linkroom/client'
import pTimeout from 'p-timeout'
import { freshSettings, until } from '../../support/app.js'
import { startServer } from '../../support/process.js'
import { tempPostgres } from './postgres.js'

/** A real server that is killed when the test ends. */
export async function tempServer(t, settings) {
  const server = await startServer(settings)
  server.exited.then(({ code, stderr }) => code && console.error(`A server exited with ${code}: ${stderr}`))
  t.teardown(() => server.kill())
  return server
}

/** Three real servers, started together on a new PostgreSQL and one data folder. */
export async function startCluster(t, given) {
  const postgres = await tempPostgres(t)
  const settings = await freshSettings(t, { LINKROOM_DATABASE_URL: postgres.url, ...given })
  const servers = await Promise.all([1, 2, 3].map(() => tempServer(t, settings)))
  return { postgres, settings, servers }
}

/** An SDK client of `user` at `url`. `events` gathers what it hears in `rooms`, from their first events on. */
export async function listen(t, { url }, { token }, ...rooms) {
  const client = await connect({ url, token, maxReconnectDelayMs: 500 })
  t.teardown(() => client.close())
  const events = []
  for (const { id } of rooms) await client.subscribe(id, (event) => events.push(event), { after: 0 })
  const heard = (room) => events.filter(({ roomId }) => roomId === room.id)
  return Object.assign(client, {
    events,
    heard,
    reach: (room, seq) => until(() => heard(room).at(-1)?.seq >= seq, `seq ${seq}`, 60_000),
  })
}

/** Keeps a few sends in flight on each client. `stop()` gives each sender's acks, with `text`, in the order sent. */
export function keepSending(clients, room) {
  let [going, acked] = [true, 0]
  const senders = clients.map(async (client, index) => {
    const acks = []
    while (going) {
      const texts = Array.from({ length: 4 }, (_, n) => `sender ${index} message ${acks.length + n}`)
      acks.push(
        ...(await Promise.all(texts.map(async (text) => ({ ...(await client.send(room.id, { text })), text })))),
      )
      acked += texts.length
    }
    return acks
  })
  return {
    /** Resolves once some more sends have been acknowledged. */
    progress() {
      const wanted = acked + 100
      return until(() => acked >= wanted, 'sends to go on', 60_000)
    },
    stop() {
      going = false
      const answered = (sender, index) =>
        pTimeout(sender, {
          milliseconds: 60_000,
          message: `Sender ${index} has no answer, and is ${clients[index].state}`,
        })
      return Promise.all(senders.map(answered))
    },
  }
}

/** Asserts that every client heard one gapless order, which holds each acknowledged send once, at its seq. */
export async function assertOneOrder(t, clients, room, acksBySender) {
  const acks = acksBySender.flat().sort((a, b) => a.seq - b.seq)
  const expected = acks.map(({ seq, messageId, text }) => `${seq} ${messageId} ${text}`).join('\n')
  for (const [index, client] of clients.entries()) {
    await client.reach(room, acks.at(-1).seq)
    const events = client.heard(room)
    const created = events.filter(({ type }) => type === 'message.created')
    t.equal(
      events.findIndex(({ seq }, at) => seq !== at + 1),
      -1,
      `client ${index} heard no gap`,
    )
    const heard = created.map(({ seq, message }) => `${seq} ${message.id} ${message.text}`).join('\n')
    t.ok(heard === expected, `client ${index} heard ${created.length} messages: the ${acks.length} acknowledged`)
  }
  const inOrder = (own) => own.every(({ seq }, at) => at === 0 || seq > own[at - 1].seq)
  t.ok(acksBySender.every(inOrder), "each sender's messages are in the order sent")
}

export function assertNoSurprises(t, servers) {
  const lines = servers.flatMap(({ output }) => output.stdout.split('\n'))
  t.strictSame(
    lines.filter((line) => line.includes('unexpected error')),
    [],
  )
}
