import type { IncomingMessage } from 'node:http'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import type { BeforeSend } from '../../protocol/before-send.js'
import type { HostUser } from '../../protocol/host.js'

/** The Fastify application that linkroom runs in. */
export interface Host {
  /** linkroom's own scope in it, under the prefix. */
  scope: FastifyInstance
  /** Says who is signed in to the host. It is given the host's own request. */
  authenticate?: (request: FastifyRequest) => HostUser | null | undefined | Promise<HostUser | null | undefined>
  /** The host's check of each message. */
  beforeSend?: BeforeSend
  /** Set where the application holds nothing else, and so gives requests straight to linkroom's instance. */
  direct?: boolean
}

const hostRequests = new WeakMap<IncomingMessage, FastifyRequest>()

/** The request as the host's hooks and decorators left it. Only kept for a host that authenticates. */
export function hostRequestOf(request: FastifyRequest): FastifyRequest {
  return hostRequests.get(request.raw) ?? request
}

export function prefixOf({ scope }: Host): string {
  return scope.prefix.replace(/\/$/, '')
}

/** A URL that the host's router matched, as linkroom's own router knows it. */
export function withoutPrefix(host: Host, url: string): string {
  return url.slice(prefixOf(host).length)
}

/**
 * Hands every request under the prefix to `server`, once the host's hooks have passed it. A Fastify instance of its
 * own keeps linkroom's router limits, body parsers, plugins and error shape apart from the host's.
 */
export function forwardRequests(host: Host, server: FastifyInstance): void {
  const { scope } = host
  scope.removeAllContentTypeParsers()
  scope.addContentTypeParser('*', (_request, _body, done) => done(null))

  function forward(request: FastifyRequest, reply: FastifyReply): void {
    const { raw, ip, protocol, host: name } = request
    // Whom to believe about these is the host's decision, by its `trustProxy`.
    raw.headers['x-forwarded-for'] = ip
    raw.headers['x-forwarded-proto'] = protocol
    raw.headers['x-forwarded-host'] = name
    if (host.authenticate) hostRequests.set(raw, request)
    for (const [header, value] of Object.entries(reply.getHeaders())) reply.raw.setHeader(header, value ?? '')
    server.routing(raw, reply.hijack().raw)
  }

  const schema = { hide: true }
  scope.all('/*', { schema }, forward)
  if (!prefixOf(host)) return
  // The web client's addresses are relative to its folder.
  scope.get('/', { schema, prefixTrailingSlash: 'no-slash' }, (request, reply) => {
    if (withoutPrefix(host, request.url).startsWith('/')) forward(request, reply)
    else reply.redirect(`${prefixOf(host).split('/').at(-1)}/`)
  })
}
