import { setTimeout as sleep } from 'node:timers/promises'
import t from 'tap'
import { until } from '../support/app.js'
import { assertNoSurprises, assertOneOrder, keepSending, listen, startCluster, tempServer } from './support/cluster.js'
import { ask } from './support/postgres.js'
import { startRelay } from './support/relay.js'

const { postgres, settings, servers } = await startCluster(t, { LINKROOM_RATE_LIMIT: 'off' })
const users = await Promise.all(servers.map((server, index) => server.user(`User ${index}`)))
const newRoom = () => users[0].room(users.slice(1))
const health = (server) => server.anonymous.call('GET', '/health')
const healthy = (server) => until(async () => (await health(server)).status === 200, 'health', 60_000)
const root = t

t.test('while PostgreSQL is down, sends and /health say so, and service returns by itself', async (t) => {
  const room = await newRoom()
  const socket = await users[1].socket()
  await postgres.stop()
  const refusal = { code: 'unavailable', message: /database is unavailable: PostgreSQL/ }
  for (const server of servers) t.match(await health(server), { status: 503, body: refusal })
  t.match(await socket.send(room, 'refused'), refusal)
  const answer = await users[0].call('POST', `/api/rooms/${room.id}/messages`, { text: 'refused' })
  t.match(answer, { status: 503, headers: { 'retry-after': '1' }, body: refusal })

  await postgres.start()
  await Promise.all(servers.map(healthy))
  await users[2].send(room, 'accepted')
  t.match((await users[0].get(`/api/rooms/${room.id}/messages`)).messages, { length: 1, 0: { text: 'accepted' } })
  socket.close()
})

t.test('servers are killed and the database restarts under load: nothing is lost or doubled', async (t) => {
  const room = await newRoom()
  const balancer = await startRelay(
    t,
    servers.map(({ url }) => url),
  )
  const places = [...servers, balancer, balancer, balancer]
  const clients = await Promise.all(places.map((place, index) => listen(t, place, users[index % 3], room)))
  const load = keepSending(clients, room)
  const replace = (index, signal) => async () => {
    await servers[index].kill(signal)
    await load.progress()
    assertNoSurprises(t, [servers[index]])
    servers[index] = await tempServer(root, servers[index].settings)
  }
  const restartDatabase = (stop) => async () => {
    await stop()
    await sleep(500)
    await postgres.start()
  }
  const faults = [
    replace(0, 'SIGKILL'),
    restartDatabase(postgres.stop),
    replace(1, 'SIGKILL'),
    restartDatabase(postgres.crash),
    replace(2, 'SIGTERM'),
    replace(2, 'SIGKILL'),
    restartDatabase(postgres.crash),
  ]
  for (const fault of faults) {
    await load.progress()
    await fault()
  }
  await load.progress()
  const acks = await load.stop()
  await assertOneOrder(t, [...clients, await listen(t, servers[0], users[0], room)], room, acks)
  assertNoSurprises(t, servers)
})

t.test('a server that hangs while it holds a room loses it, and the others go on', async (t) => {
  const room = await newRoom()
  const clients = await Promise.all(servers.map((server, index) => listen(t, server, users[index], room)))
  const load = keepSending([clients[0]], room)
  const { child } = servers[0]
  t.teardown(() => child.kill('SIGCONT'))
  const held = `select 1 from pg_locks join pg_stat_activity using (pid)
    where locktype = 'advisory' and granted and state = 'idle in transaction' and state_change < now() - interval '150 ms'`
  await until(async () => {
    child.kill('SIGSTOP')
    await sleep(200)
    return (await ask(postgres.url, held)).length > 0 || !child.kill('SIGCONT')
  }, 'the server to be stopped inside a commit')

  const text = 'past the hung server'
  const { id: messageId, seq } = await users[1].send(room, text)
  t.match(postgres.log(), /idle-in-transaction timeout/)
  child.kill('SIGCONT')
  await load.progress()
  await assertOneOrder(t, clients, room, [...(await load.stop()), [{ messageId, seq, text }]])
  assertNoSurprises(t, servers)
})

t.test('connections that fall silent are replaced', async (t) => {
  const relay = await startRelay(t, [postgres.url])
  const cutOff = await tempServer(t, { ...settings, LINKROOM_DATABASE_URL: relay.url })
  const room = await newRoom()
  const clients = [await listen(t, cutOff, users[0], room), await listen(t, servers[1], users[1], room)]
  const load = keepSending(clients, room)
  await load.progress()
  relay.silence()
  t.match(await health(cutOff), { status: 503, body: { message: /does not answer/ } })
  await assertOneOrder(t, clients, room, await load.stop())
  await healthy(cutOff)
  await until(() => /listening for the other servers' news again/.test(cutOff.output.stdout))
  assertNoSurprises(t, [cutOff])
  t.match(await cutOff.kill('SIGTERM'), { code: 0 })
})
