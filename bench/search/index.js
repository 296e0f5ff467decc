// Search, a history page and the room list, through REST, as the database grows.
import { Client } from 'undici'
import { figure, median, quick, table } from '../support/report.js'
import { startLinkroom } from '../support/servers.js'
import { createFiller } from './fill.js'

const sizes = quick ? [10_000] : [100_000, 1_000_000]
const rounds = quick ? 5 : 31

const server = await startLinkroom()
const connection = new Client(server.url)

/** The median wall time of a request, and the server's mean CPU time for it, in milliseconds. */
async function time({ token }, path) {
  const times = []
  const cpu = server.cpu()
  for (let round = 0; round < rounds; round++) {
    const start = performance.now()
    const response = await connection.request({ method: 'GET', path, headers: { authorization: `Bearer ${token}` } })
    const text = await response.body.text()
    if (response.statusCode !== 200) throw new Error(`${path}: ${text}`)
    times.push(performance.now() - start)
  }
  return `${figure(median(times))} (${figure((server.cpu() - cpu) / rounds / 1000)})`
}

try {
  const { rooms, reader, loner, growTo } = await createFiller(server)
  const search = (query) => `/api/search?${new URLSearchParams(query)}`
  const history = `/api/rooms/${rooms[0].id}/messages`
  const requests = [
    ['Newest history page', reader, history],
    ['Old history page', reader, `${history}?before=51`],
    ['Room list, 200 rooms', reader, '/api/rooms'],
    ['Search: the commonest word', reader, search({ q: 'the' })],
    ['Search: three common words', reader, search({ q: 'that with deploy' })],
    ['Search: a word that no message has', reader, search({ q: 'the nowhere' })],
    ['Search: C++, where C is common', reader, search({ q: 'C++' })],
    ['Search: a common word in quotes', reader, search({ q: '"the"' })],
    ['Search: one Chinese character', reader, search({ q: '的' })],
    ['Search: a Chinese word', reader, search({ q: '上海' })],
    ['Search: common characters that never meet', reader, search({ q: '的们' })],
    ['Search: a common word in one room', reader, search({ q: 'the', roomId: rooms[0].id })],
    ['Search: a common word, by a user in one small, old room', loner, search({ q: 'the' })],
    ['Search: a common word, before a date', reader, search({ q: 'the', until: '2020-01-01' })],
  ]
  const columns = []
  for (const size of sizes) {
    await growTo(size)
    const column = []
    for (const [, user, path] of requests) column.push(await time(user, path))
    columns.push(column)
  }
  const row = table('Median ms (server CPU ms)', ...sizes.map((size) => `${figure(size)} messages`))
  for (const [index, [name]] of requests.entries()) row(name, ...columns.map((column) => column[index]))
} finally {
  await connection.close()
  await server.stop()
}
