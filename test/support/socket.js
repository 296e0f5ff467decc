import { once } from 'node:events'
import { WebSocket } from 'ws'

/**
 * A bare WebSocket client. With `token` it has authenticated by the time it resolves.
 * - `items` holds all that the server has sent, and `events()` those of them that are a room's events.
 * - `next(match)` resolves to the first item, past or to come, that has the fields of `match` or passes it.
 * - `command(fields)` sends a command and resolves to its `ack` or `error`.
 * - `closed` resolves to the close code.
 */
export async function openSocket(url, { token, headers } = {}) {
  const ws = new WebSocket(`${url.replace('http', 'ws')}/ws`, { headers })
  const items = []
  const waiting = new Set()
  const answers = new Map()
  let lastId = 0
  ws.on('message', (data) => {
    for (const item of JSON.parse(data)) {
      items.push(item)
      answers.get(item.id)?.(item)
      for (const waiter of waiting) waiter(item)
    }
  })
  const closed = new Promise((resolve) => ws.on('close', resolve))
  await once(ws, 'open')
  ws.on('error', () => {})

  function next(match) {
    const fits = typeof match === 'function' ? match : (item) => Object.entries(match).every(([k, v]) => item[k] === v)
    return Promise.resolve(
      items.find(fits) ??
        new Promise((resolve, reject) => {
          const late = new Error(`No item came that matches ${JSON.stringify(match) ?? match}`)
          const timer = setTimeout(() => reject(late), 60_000).unref()
          waiting.add(function waiter(item) {
            if (!fits(item)) return
            waiting.delete(waiter)
            clearTimeout(timer)
            resolve(item)
          })
        }),
    )
  }
  function command(fields) {
    const id = ++lastId
    ws.send(JSON.stringify({ id, ...fields }))
    return new Promise((resolve) => answers.set(id, resolve))
  }
  if (token) {
    const answer = await command({ type: 'auth', token })
    if (answer.type !== 'ready') throw new Error(`auth failed: ${answer.message}`)
  }
  return {
    ws,
    items,
    events: () => items.filter((item) => 'roomId' in item && 'seq' in item),
    next,
    command,
    closed,
    subscribe: (room, fields) => command({ type: 'subscribe', roomId: room.id, ...fields }),
    send: (room, text, fields) => command({ type: 'send', roomId: room.id, text, ...fields }),
    close: () => ws.close(),
  }
}
