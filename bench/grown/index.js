// Sends and start-up with 1,000,000 messages stored, against the same on an empty database.
import { sends } from '../chat/works.js'
import { drive } from '../support/load.js'
import { linkroomRoom, many } from '../support/protocols.js'
import { median, quick, table, withSpread } from '../support/report.js'
import { startLinkroom } from '../support/servers.js'

const stored = quick ? 100_000 : 1_000_000
const rounds = quick ? 1 : 5

let grown = await linkroomRoom(await startLinkroom(), 51)
const senders = await many(50, (index) => grown.connect(index, false))
while ((await grown.admin.get(`/api/rooms/${grown.room.id}/messages?limit=1`)).seq < stored) {
  await drive(grown, { senders, listeners: [], inFlight: 16, seconds: 2 })
}
for (const sender of senders) sender.close()

const results = { grown: [], empty: [] }
for (let round = 0; round < rounds; round++) {
  for (const which of round % 2 ? ['empty', 'grown'] : ['grown', 'empty']) {
    const before = which === 'grown' ? grown : await linkroomRoom(await startLinkroom(), 51)
    const server = { ...before, ...(await before.restart()) }
    results[which].push({ startMs: server.startMs, ...(await sends(4).run(server)) })
    if (which === 'grown') grown = server
    else await server.stop()
  }
}
await grown.stop()

const row = table('Work', `${stored.toLocaleString('en')} or more stored`, 'Empty', 'Ratio', 'Target')
for (const [title, metric, target] of [
  ['Sends/s, 4 in flight', 'sends', '≥ 0.8'],
  ['Start-up, ms', 'startMs', ''],
]) {
  const [full, empty] = [results.grown, results.empty].map((list) => list.map((result) => result[metric]))
  row(title, withSpread(full), withSpread(empty), (median(full) / median(empty)).toFixed(2), target)
}
