import { once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { clientIds, nextText } from './payloads.js'
import { occurrences } from './protocols.js'

/**
 * Keeps `inFlight` sends open on each of `senders` for `seconds`, then waits until every one is acknowledged and has
 * reached every one of `listeners`. Gives the rates, and the CPU time that `server` and this process spent.
 */
export async function drive(server, { senders, listeners, inFlight, seconds, clientId = clientIds.ordered }) {
  const count = { sent: 0, acked: 0, delivered: 0 }
  let sending = true
  const { promise: finished, resolve } = deferred()
  const check = () => {
    if (!sending && count.acked === count.sent && count.delivered === count.sent * listeners.length) resolve()
  }
  const send = (sender, times) => {
    for (let n = 0; n < times && sending; n++) {
      count.sent++
      sender.send(nextText(), clientId())
    }
  }
  for (const listener of listeners) {
    listener.onDeliveries = (deliveries) => {
      count.delivered += deliveries
      check()
    }
  }
  const start = { at: performance.now(), cpu: server.cpu(), own: process.cpuUsage() }
  for (const sender of senders) {
    sender.onAcks = (acks) => {
      count.acked += acks
      send(sender, acks)
      check()
    }
    send(sender, inFlight)
  }
  await sleep(seconds * 1000)
  sending = false
  check()
  const late = sleep(120_000, undefined, { ref: false }).then(() => 'late')
  if (await Promise.race([finished, late])) throw new Error(`Not all arrived: ${JSON.stringify(count)}`)
  await server.settle?.()
  const elapsed = (performance.now() - start.at) / 1000
  const cpu = server.cpu() - start.cpu
  const own = process.cpuUsage(start.own)
  return {
    sends: count.sent / elapsed,
    deliveries: count.delivered / elapsed,
    cpuPerSend: cpu / count.sent,
    cpuPerDelivery: cpu / count.delivered,
    clientLoad: (own.user + own.system) / 1e6 / elapsed,
  }
}

export function deferred() {
  let resolve
  const promise = new Promise((done) => {
    resolve = done
  })
  return { promise, resolve }
}

/** A sender for `drive` that posts over one kept-alive HTTP connection. Only a 201 counts as an ack. */
export async function restSender(url, path, token) {
  const { hostname, port } = new URL(url)
  const socket = connect({ host: hostname, port, noDelay: true })
  await once(socket, 'connect')
  const head = `POST ${path} HTTP/1.1\r\nHost: ${hostname}\r\nAuthorization: Bearer ${token}\r\nContent-Type: application/json\r\n`
  const created = Buffer.from('HTTP/1.1 201')
  const sender = {
    send(text, clientId) {
      const body = JSON.stringify({ text, clientId })
      socket.write(`${head}Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`)
    },
    close: () => socket.destroy(),
  }
  socket.on('data', (data) => sender.onAcks(occurrences(data, created)))
  return sender
}
