import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/**
 * Passes TCP connections to the loopback ports of `urls` in turn, as a plain load balancer does. `url` is the first of
 * them with the relay's port. `silence()` makes the open connections drop all data and stay open, as a lost route does.
 */
export async function startRelay(t, urls) {
  const sockets = new Set()
  const silent = new WeakSet()
  let turn = 0
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    const far = connect({ host: '127.0.0.1', port: new URL(urls[turn++ % urls.length]).port, noDelay: true })
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from)
      from.on('error', () => {})
      from.on('data', (data) => silent.has(from) || to.write(data))
      from.on('end', () => silent.has(from) || to.end())
      from.on('close', () => {
        sockets.delete(from)
        if (!silent.has(from)) to.destroySoon()
      })
    }
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  t.teardown(() => {
    server.close()
    for (const socket of sockets) socket.destroy()
  })
  const url = new URL(urls[0])
  url.port = server.address().port
  return {
    url: url.href.replace(/\/$/, ''),
    silence() {
      for (const socket of sockets) silent.add(socket)
    },
  }
}
