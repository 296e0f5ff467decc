// Sends and fan-out on one and two servers over a throwaway PostgreSQL, beside one server on SQLite.
import { startPostgres } from '../../test/cluster/support/postgres.js'
import { drive } from '../support/load.js'
import { linkroomClient, linkroomRoom, many } from '../support/protocols.js'
import { figure, median, quick, table, withSpread } from '../support/report.js'
import { startLinkroom } from '../support/servers.js'

const [rounds, seconds, crowd] = quick ? [1, 1, 100] : [3, 5, 1_000]

const setups = [
  { name: 'SQLite, 1 server', count: 1 },
  { name: 'PostgreSQL, 1 server', count: 1, shared: true },
  { name: 'PostgreSQL, 2 servers', count: 2, shared: true },
]
const loads = [
  { name: 'Sends/s, 50 senders in 1 room', senders: 50, rooms: 1, listeners: 2, inFlight: 16, rate: 'sends' },
  { name: 'Sends/s, 50 senders in 50 rooms', senders: 50, rooms: 50, listeners: 0, inFlight: 16, rate: 'sends' },
  {
    name: `Deliveries/s to ${figure(crowd)}`,
    senders: 10,
    rooms: 1,
    listeners: crowd,
    inFlight: 4,
    rate: 'deliveries',
  },
]

async function measure({ count, shared }, load) {
  const postgres = shared ? await startPostgres() : undefined
  const settings = { LINKROOM_DATABASE_URL: postgres?.url, LINKROOM_SECRET_KEY: 'one-key-for-every-server' }
  const servers = await many(count, () => startLinkroom(settings))
  const clients = []
  try {
    const { users, room, settle } = await linkroomRoom(servers[0], Math.max(load.senders, load.listeners))
    const rooms = [room, ...(await many(load.rooms - 1, () => servers[0].admin.room(users)))]
    // Clients go to the servers in turn, as behind a load balancer.
    const connect = (subscribe) => async (index) => {
      const { url } = servers[index % count]
      const client = await linkroomClient(url, users[index].token, rooms[index % load.rooms].id, subscribe)
      clients.push(client)
      return client
    }
    const [senders, listeners] = [await many(load.senders, connect(false)), await many(load.listeners, connect(true))]
    const all = { settle, cpu: () => servers.reduce((sum, server) => sum + server.cpu(), 0) }
    await drive(all, { senders, listeners, inFlight: load.inFlight, seconds: seconds / 5 })
    return await drive(all, { senders, listeners, inFlight: load.inFlight, seconds })
  } finally {
    for (const client of clients) client.close()
    await Promise.all(servers.map((server) => server.stop()))
    await postgres?.remove()
  }
}

for (const load of loads) {
  const results = setups.map(() => [])
  for (let round = 0; round < rounds; round++) {
    for (const [index, setup] of setups.entries()) results[index].push(await measure(setup, load))
  }
  const row = table('', load.name, "linkroom's CPU for each, µs")
  for (const [index, runs] of results.entries()) {
    const cpu = runs.map((run) => (load.rate === 'sends' ? run.cpuPerSend : run.cpuPerDelivery))
    row(setups[index].name, withSpread(runs.map((run) => run[load.rate])), figure(median(cpu)))
  }
}
