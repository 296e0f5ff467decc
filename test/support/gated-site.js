import { once } from 'node:events'
import { createServer } from 'node:http'

/**
 * A site whose page at `/NAME` is titled NAME. One whose name starts with "held" answers only after `release(name)`.
 * `asked` lists the names requested.
 */
export async function gatedSite(t) {
  const asked = []
  const gates = new Map()
  const gate = (name) => {
    if (!gates.has(name)) gates.set(name, new AbortController())
    return gates.get(name)
  }
  const server = createServer(async (request, response) => {
    const name = request.url.slice(1)
    asked.push(name)
    const { signal } = gate(name)
    if (name.startsWith('held') && !signal.aborted) await once(signal, 'abort')
    response.setHeader('content-type', 'text/html')
    response.end(`<html><head><meta property="og:title" content="${name}"></head></html>`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.teardown(() => {
    server.close()
    server.closeAllConnections()
  })
  return {
    asked,
    url: (name) => `http://127.0.0.1:${server.address().port}/${name}`,
    release: (name) => gate(name).abort(),
  }
}
