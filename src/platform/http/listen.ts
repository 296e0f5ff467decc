import type { FastifyInstance } from 'fastify'
import { OperatorError } from '../errors.js'
import { codeOf } from '../log.js'
import type { Settings } from '../settings.js'

/** Room for thousands of clients that reconnect at once. The system may cap it lower. */
const backlog = 8192
const requestGraceMs = 5_000

export async function listen(server: FastifyInstance, { host, port }: Settings): Promise<void> {
  await server.ready()
  try {
    await server.listen({ host, port, backlog })
  } catch (error) {
    const code = codeOf(error)
    if (code === 'EADDRINUSE')
      throw new OperatorError(`Port ${port} on ${host} is already in use. Set LINKROOM_PORT to another.`)
    if (code === 'EACCES') throw new OperatorError(`LINKROOM_PORT: this user may not listen on port ${port}.`)
    throw new OperatorError(`LINKROOM_HOST: cannot listen on ${JSON.stringify(host)} (${code}).`)
  }
}

/** Lets requests in flight finish, for a few seconds, and closes each connection as it falls idle. */
export async function stopListening(server: FastifyInstance): Promise<void> {
  const idle = setInterval(() => server.server.closeIdleConnections(), 20)
  const rest = setTimeout(() => server.server.closeAllConnections(), requestGraceMs)
  await server.close()
  clearInterval(idle)
  clearTimeout(rest)
}
