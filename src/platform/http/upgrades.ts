import { EventEmitter } from 'node:events'
import { type IncomingMessage, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { Server as TlsServer } from 'node:tls'
import websocket from '@fastify/websocket'
import type { FastifyInstance, FastifyReply } from 'fastify'
import type { WebSocket } from 'ws'
import { limits } from '../../protocol/limits.js'
import { nextTurn } from '../turns.js'

/** The `upgrade` listeners of every linkroom in this process, with the requests that each one takes. */
const listeners = new WeakMap<object, (request: IncomingMessage) => boolean>()

/**
 * Lets `scope` declare a WebSocket route, for the URLs that `isOurs` picks. The host's own @fastify/websocket serves
 * where there is one. Otherwise the scope gets its own, which is shown no other upgrade.
 */
export async function allowWebSockets(scope: FastifyInstance, isOurs: (url: string) => boolean): Promise<void> {
  // When thousands reconnect at once, those who are already here must still get their turn of the event loop.
  const inTurn = (): Promise<void> => nextTurn('new sockets')
  if (scope.hasRequestDecorator('ws')) return void scope.addHook('onRequest', inTurn)
  const { server } = scope
  const ours = new EventEmitter()
  const takes = ({ url = '', headers }: IncomingMessage): boolean =>
    headers.upgrade?.toLowerCase() === 'websocket' && isOurs(url)
  function onUpgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (takes(request)) {
      stream.on('error', ignore)
      return void inTurn().then(() => ours.emit('upgrade', request, stream.off('error', ignore), head))
    }
    const all = server.listeners('upgrade')
    const unwanted = all.every((listener) => listeners.get(listener)?.(request) === false)
    if (unwanted && all[0] === onUpgrade) ignoreUpgrade(scope, request, stream, head)
  }
  listeners.set(onUpgrade, takes)
  server.on('upgrade', onUpgrade)
  await scope.register(websocket, {
    options: { server: ours as typeof server, maxPayload: limits.bodyBytes, clientTracking: false },
    preClose: async () => void server.off('upgrade', onUpgrade),
  })
}

/**
 * Lets the upgrade's request and response be collected while the socket stays open, which nearly halves the heap of an
 * idle socket. It relies on how @fastify/websocket holds them, so package.json pins that package exactly.
 */
export function releaseUpgrade(ws: WebSocket, reply: FastifyReply): void {
  reply.raw.detachSocket(reply.request.socket)
  ws.removeAllListeners('error').on('error', ignore)
}

/** After an error a socket is destroyed, or ws closes it with the code that fits. */
function ignore(): void {}

/**
 * Serves a request as if nobody listened for upgrades. Java's client and `curl --http2` offer h2c on ordinary
 * requests, and Node hands those to the `upgrade` listeners as soon as there is one.
 */
function ignoreUpgrade({ server }: FastifyInstance, request: IncomingMessage, stream: Duplex, head: Buffer): void {
  const { method, url, httpVersion, rawHeaders, socket } = request
  // From Node 26 a body is read into the request, and cannot be parsed a second time.
  if (stream !== socket || request.readableLength > 0) {
    const response = new ServerResponse(request).setHeader('connection', 'close')
    response.on('finish', () => socket.end()).assignSocket(socket.on('error', () => socket.destroy()))
    stream.on('error', () => socket.destroy())
    server.emit('request', request, response)
    return
  }
  const lines = [`${method} ${url} HTTP/${httpVersion}`]
  for (let at = 0; at < rawHeaders.length; at += 2) {
    if (rawHeaders[at]?.toLowerCase() !== 'upgrade') lines.push(`${rawHeaders[at]}: ${rawHeaders[at + 1]}`)
  }
  socket.unshift(Buffer.concat([Buffer.from(`${lines.join('\r\n')}\r\n\r\n`, 'latin1'), head]))
  server.emit(server instanceof TlsServer ? 'secureConnection' : 'connection', socket)
}
