import { setTimeout as sleep } from 'node:timers/promises'
import type { FastifyReply, FastifyRequest } from 'fastify'
import type { WebSocket } from 'ws'
import type { Features } from '../messages/index.js'
import type { Actor } from '../platform/actor.js'
import { AppError } from '../platform/errors.js'
import { withoutPrefix } from '../platform/http/mount.js'
import { allowWebSockets, releaseUpgrade } from '../platform/http/upgrades.js'
import type { Platform } from '../platform/index.js'
import { closeCode } from '../protocol/errors.js'
import { limits } from '../protocol/limits.js'
import type { Notice } from '../protocol/socket.js'
import type { Streams } from '../streams/index.js'
import { announceActivity } from './activity.js'
import { commandHandlers } from './commands.js'
import { Connection } from './connection.js'
import { Deltas } from './deltas.js'
import { Dispatcher } from './dispatch.js'
import { Feeds } from './feeds.js'
import { Presence } from './presence.js'
import { announceProfiles } from './profiles.js'
import { announceReceipts } from './receipts.js'
import { Sessions } from './sessions.js'
import { announceSharing } from './sharing.js'
import { announceThreads } from './threads.js'
import { createTyping } from './typing.js'

const authWaitMs = 10_000
const pingsPerTurn = 500

export interface Realtime {
  /** Sends a notice to a user's sockets on this server. */
  tell(userId: string, notice: Notice): void
}

/** Serves `/ws`. */
export async function createRealtime(platform: Platform, features: Features & { streams: Streams }): Promise<Realtime> {
  const { settings, host, api, bus, lifecycle } = platform
  const { accounts, rooms, messages, streams } = features
  const heartbeatMs = settings.heartbeatSeconds * 1000
  const { maxSockets } = settings
  const limitConnections = platform.rateLimit({ of: 'connections from this address', burst: 10_000, perSecond: 100 })

  const connections = new Map<WebSocket, Connection>()
  const feeds = new Feeds(platform, features, heartbeatMs)
  const sessions = new Sessions(platform, accounts, feeds)
  const presence = new Presence(platform, rooms, sessions, feeds)
  const typing = createTyping(platform, rooms, feeds)
  const sendReceipts = announceReceipts(platform, feeds)
  const visibleUsers = rooms.visibleUsers.bind(null, platform.db)
  const dispatcher = new Dispatcher(
    platform,
    commandHandlers({ accounts, messages, streams, feeds, sessions, presence, typing, sendReceipts, visibleUsers }),
  )
  if (streams.readable) new Deltas(feeds, streams.readable)
  api.handle('POST /api/rooms/:roomId/typing', ({ actor, params }) => typing(actor, params.roomId))
  announceActivity(platform, rooms, sessions)
  announceSharing(platform, rooms, feeds)
  announceThreads(platform, sessions)
  announceProfiles(platform, features, sessions)
  platform.gauge('linkroom_sockets', 'Open WebSockets', () => connections.size)

  // Every socket shares these listeners: closures of its own would add to the memory of each idle one.
  const of = (ws: WebSocket): Connection => connections.get(ws) as Connection
  function onMessage(this: WebSocket, data: Buffer, isBinary: boolean): void {
    dispatcher.receive(of(this), data, isBinary)
  }
  function onPong(this: WebSocket): void {
    of(this).heard = true
  }
  function onClose(this: WebSocket): void {
    const connection = of(this)
    connections.delete(this)
    clearTimeout(connection.deadline)
    for (const roomId of connection.subscriptions.keys()) feeds.unsubscribe(connection, roomId)
    sessions.remove(connection)
  }

  const admitted = new WeakMap<FastifyRequest, { reply: FastifyReply; actor?: Actor }>()
  function accept(ws: WebSocket, request: FastifyRequest): void {
    const { socket, headers } = request
    const { reply, actor } = admitted.get(request) ?? {}
    if (reply) releaseUpgrade(ws, reply)
    const connection = new Connection(ws, socket)
    connections.set(ws, connection)
    ws.on('message', onMessage).on('pong', onPong).on('close', onClose)
    if (actor) sessions.signIn(connection, actor)
    else connection.deadline = setTimeout(closeAnonymous, Math.min(authWaitMs, heartbeatMs), connection)
    connection.byCookie = actor !== undefined && headers.authorization === undefined
  }

  async function admit(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    limitConnections(request.ip)
    if (connections.size >= maxSockets) throw new AppError('too_many_sockets', { limit: maxSockets }, 5)
    admitted.set(request, { reply })
    try {
      admitted.set(request, { reply, actor: await api.identify(request) })
    } catch (error) {
      // A stale or cross-site cookie is as good as none: the socket may still send a token.
      if (request.headers.authorization || !(error instanceof AppError)) throw error
    }
    // After the wait: a socket that opened once the others had been closed would keep the server from stopping.
    if (lifecycle.stopping.aborted) throw new AppError('server_stopping', {}, 1)
  }

  async function closeAll(): Promise<void> {
    const busy = (): boolean => [...connections.values()].some(({ inFlight }) => inFlight > 0)
    for (let waited = 0; busy() && waited < limits.cardWaitMs * 2; waited += 20) await sleep(20)
    for (const connection of connections.values()) connection.close(closeCode.restarting, 'The server is restarting.')
    for (let waited = 0; connections.size > 0 && waited < 1_000; waited += 20) await sleep(20)
    for (const ws of connections.keys()) ws.terminate()
  }

  lifecycle.onDrain(closeAll)
  await host.scope.register(async (scope) => {
    await allowWebSockets(
      scope,
      (url) => url.startsWith(scope.prefix) && /^\/ws\/?(\?|$)/.test(withoutPrefix(host, url)),
    )
    scope.route({
      method: 'GET',
      url: '/ws',
      schema: { hide: true },
      preHandler: admit,
      handler: refusePlainRequest,
      wsHandler: accept,
    })
  })

  bus.onResync(() => sessions.refreshAll())
  lifecycle.every(heartbeatMs, 'the heartbeat', async () => {
    let pinged = 0
    for (const connection of [...connections.values()]) {
      // One that is closing has until ws's own time-out to read the code that tells it why.
      if (!connection.open) continue
      if (connection.heard || connection.ws.isPaused) connection.ws.ping()
      else if (connection.congested) connection.closeAsSlow()
      else connection.ws.terminate()
      connection.heard = false
      if (++pinged % pingsPerTurn === 0) await new Promise(setImmediate)
    }
    await sessions.refreshAll()
  })
  return { tell: (userId, notice) => sessions.tell(userId, notice) }
}

function refusePlainRequest(): never {
  throw new AppError('upgrade_required')
}

function closeAnonymous(connection: Connection): void {
  connection.close(closeCode.authTimeout, 'No auth command came in time.')
}
