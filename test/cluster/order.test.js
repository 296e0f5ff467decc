import { readMigrationFiles } from 'drizzle-orm/migrator'
import t from 'tap'
import { migrationsOf } from '../../dist/platform/database/migrations.js'
import { assertNoSurprises, assertOneOrder, keepSending, listen, startCluster } from './support/cluster.js'
import { ask } from './support/postgres.js'

const { postgres, servers } = await startCluster(t, { LINKROOM_RATE_LIMIT: 'off' })
const users = await Promise.all(servers.map((server, index) => server.user(`User ${index}`)))
const newRoom = () => users[0].room(users.slice(1))

t.test('servers that start together migrate once, and agree on the epoch and the key', async (t) => {
  const applied = await ask(postgres.url, 'select hash from __drizzle_migrations order by id')
  t.strictSame(
    applied.map(({ hash }) => hash),
    readMigrationFiles(migrationsOf('postgres')).map(({ hash }) => hash),
  )
  const room = await newRoom()
  const pages = await Promise.all(users.map((user) => user.get(`/api/rooms/${room.id}/messages`)))
  t.equal(new Set(pages.map(({ epoch }) => epoch)).size, 1)
  for (const { output } of servers) t.notMatch(output.stdout, /secret key/)
})

t.test('a room has one gapless order, whichever server takes the send', async (t) => {
  const room = await newRoom()
  const clients = await Promise.all(servers.map((server, index) => listen(t, server, users[index], room)))
  const load = keepSending(clients, room)
  for (let round = 0; round < 5; round++) {
    await load.progress()
    clients.push(await listen(t, servers[round % 3], users[0], room))
  }
  await assertOneOrder(t, clients, room, await load.stop())
})

t.test('a clientId that reaches every server at once is stored once', async (t) => {
  const room = await newRoom()
  const path = `/api/rooms/${room.id}/messages`
  for (let n = 0; n < 40; n++) {
    const draft = { text: `copy ${n}`, clientId: `id-${n}` }
    const answers = await Promise.all(servers.map((server) => server.as(users[0].token).call('POST', path, draft)))
    t.strictSame(answers.map(({ status }) => status).sort(), [200, 200, 201])
    t.equal(new Set(answers.map(({ body }) => `${body.id} ${body.seq}`)).size, 1)
  }
  t.equal((await users[1].get(path)).messages.length, 40)
})

t.test('batches that span rooms, in opposite orders, do not deadlock', async (t) => {
  const rooms = await Promise.all(Array.from({ length: 12 }, newRoom))
  const answers = await Promise.all(
    users.map(async (user, index) => {
      const socket = await user.socket()
      const order = index % 2 ? rooms.toReversed() : rooms
      const acks = []
      for (let round = 0; round < 40; round++) {
        const batch = order.flatMap((room) => [
          socket.send(room, 'x'),
          socket.command({ type: 'read', roomId: room.id }),
        ])
        acks.push(...(await Promise.all(batch)))
      }
      socket.close()
      return acks
    }),
  )
  t.strictSame(
    answers.flat().filter(({ type }) => type !== 'ack'),
    [],
  )
  for (const room of rooms)
    t.equal((await users[0].get(`/api/rooms/${room.id}/messages?limit=200`)).messages.length, 120)
  t.notMatch(postgres.log(), /deadlock/, 'not even one that was retried')
  assertNoSurprises(t, servers)
})
