import cors from '@fastify/cors'
import fastify, { type FastifyError, type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify'
import { errorStatus } from '../../protocol/errors.js'
import { limits } from '../../protocol/limits.js'
import { AppError, type ErrorContext, errorBody } from '../errors.js'
import type { Settings } from '../settings.js'
import { nextTurn } from '../turns.js'
import { bodyText, parseJson } from './body.js'
import { describeRoutes } from './docs.js'
import { type Host, prefixOf, withoutPrefix } from './mount.js'

/** Answers with linkroom's error shape. */
export const errorHandler =
  (context: ErrorContext) =>
  (error: FastifyError | AppError, request: FastifyRequest, reply: FastifyReply): void => {
    const body = errorBody(asRefusal(error, request), context)
    if (body.retryAfter !== undefined) reply.header('retry-after', body.retryAfter)
    // Closing while the client still writes would reset the connection before it has read the answer.
    if (body.code === 'too_large') reply.removeHeader('connection')
    if (body.code === 'unauthorized') reply.header('www-authenticate', 'Bearer')
    reply.code(errorStatus[body.code]).type('application/json; charset=utf-8').send(body)
  }

/** Fastify with linkroom's body parsing, error shape and CORS. It never listens: the host feeds it. */
export async function createServer(host: Host, settings: Settings, context: ErrorContext): Promise<FastifyInstance> {
  const sendError = errorHandler(context)
  host.scope.setErrorHandler(sendError)
  const server = fastify({
    rewriteUrl: ({ url = '' }) => withoutPrefix(host, url),
    bodyLimit: limits.bodyBytes,
    trustProxy: host.direct ? settings.trustedProxies : true,
    routerOptions: { maxParamLength: 8192, ignoreTrailingSlash: true },
    frameworkErrors: sendError,
    // `Api` validates, with the same checks as the socket. Fastify's own compilers are not loaded.
    schemaController: {
      compilersFactory: {
        buildValidator: () => () => () => true,
        buildSerializer: () => () => (data: unknown) => JSON.stringify(data),
      } as never,
    },
  })
  server.setErrorHandler(sendError)
  server.setNotFoundHandler((request) => {
    throw new AppError('no_such_route', { method: request.method, path: request.url.split('?')[0] ?? '' })
  })

  // Every body is read as JSON whatever it is labelled, so that a bare `curl -d` works.
  server.removeAllContentTypeParsers()
  server.addContentTypeParser('application/json', { parseAs: 'buffer' }, readJson)
  server.addContentTypeParser('*', { parseAs: 'buffer' }, readJson)

  if (settings.corsOrigins.length > 0) {
    await server.register(cors, {
      origin: settings.corsOrigins,
      methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
      exposedHeaders: ['retry-after', 'content-disposition', 'content-range'],
      maxAge: 7200,
    })
  }
  await describeRoutes(server, prefixOf(host))
  return server
}

/** A longer body waits for its sender's turn, so that many at once do not hold the event loop together. */
const smallBody = 16 * 1024

async function readJson(request: FastifyRequest, bytes: Buffer): Promise<unknown> {
  if (bytes.length > smallBody) await nextTurn(request.actor?.id ?? request.ip)
  return bytes.length > 0 ? parseJson(bodyText(bytes, request.headers['content-type']), 'The body') : undefined
}

const byStatus: Record<number, 'path_forbidden' | 'path_not_found' | 'part_too_large'> = {
  403: 'path_forbidden',
  404: 'path_not_found',
  413: 'part_too_large',
}

/** Fastify's and its plugins' own refusals, in linkroom's codes. */
function asRefusal(error: FastifyError | AppError, request: FastifyRequest): Error {
  if (error instanceof AppError || !error.statusCode || error.statusCode >= 500) return error
  if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return new AppError('body_too_large', { limit: request.routeOptions.bodyLimit })
  }
  return new AppError(byStatus[error.statusCode] ?? 'bad_request', { cause: error.message })
}
