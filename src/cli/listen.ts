import fastify, { type FastifyInstance } from 'fastify'
import { OperatorError } from '../platform/errors.js'
import { errorHandler } from '../platform/http/server.js'
import { codeOf, type Logger } from '../platform/log.js'
import type { Settings } from '../platform/settings.js'
import { type Mounted, mountLinkroom } from '../plugin.js'

/** Room for thousands of clients that reconnect at once. The system may cap it lower. */
const backlog = 8192
const requestGraceMs = 5_000

/** A Fastify application that holds the plugin and nothing else. */
export async function listen(settings: Settings, log: Logger): Promise<Mounted & { stop(): Promise<void> }> {
  const app: FastifyInstance = fastify({
    trustProxy: settings.trustedProxies,
    routerOptions: { ignoreTrailingSlash: true },
    requestTimeout: 10 * 60_000,
    // Migrating a large database takes as long as it takes.
    pluginTimeout: 0,
    // linkroom answers a request that comes during a stop, and one with a malformed URL, in its own error shape.
    return503OnClosing: false,
    frameworkErrors: (error, request, reply) => errorHandler(mounted.platform)(error, request, reply),
  })
  const mounted = await mountLinkroom(app, settings, log, { direct: true })
  await app.ready()
  let stopping: Promise<void> | undefined
  // Routing a request twice costs a tenth of a post. `app` still has `/ws`, and ends connections during a stop.
  app.server.removeAllListeners('request').on('request', (request, response) => {
    const router = stopping || request.url?.startsWith('/ws') ? app : mounted.platform.server
    router.routing(request, response)
  })
  await app.listen({ host: settings.host, port: settings.port, backlog }).catch(async (error: unknown) => {
    await app.close()
    throw cannotListen(settings, codeOf(error))
  })
  return { ...mounted, stop: () => (stopping ??= close(app)) }
}

function cannotListen({ host, port }: Settings, code: string | undefined): OperatorError {
  if (code === 'EADDRINUSE')
    return new OperatorError(`Port ${port} on ${host} is already in use. Set LINKROOM_PORT to another.`)
  if (code === 'EACCES') return new OperatorError(`LINKROOM_PORT: this user may not listen on port ${port}.`)
  return new OperatorError(`LINKROOM_HOST: cannot listen on ${JSON.stringify(host)} (${code}).`)
}

/** Lets requests in flight finish, for a few seconds, and closes each connection as it falls idle. */
async function close(app: FastifyInstance): Promise<void> {
  const idle = setInterval(() => app.server.closeIdleConnections(), 20)
  const rest = setTimeout(() => app.server.closeAllConnections(), requestGraceMs)
  await app.close()
  clearInterval(idle)
  clearTimeout(rest)
}
