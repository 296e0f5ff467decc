import { randomUUID } from 'node:crypto'
import { Type } from '@sinclair/typebox'
import type { FastifyInstance, FastifyReply, FastifyRequest, RouteOptions } from 'fastify'
import type { CallOptions } from '../../protocol/host.js'
import type { ParamNames, RouteSpec } from '../../protocol/route.js'
import {
  type BodyOf,
  type QueryOf,
  type ReplyOf,
  type RouteKey,
  type Routes,
  routeGroups,
} from '../../protocol/routes.js'
import type { Actor } from '../actor.js'
import { AppError } from '../errors.js'
import { KeyedLimit } from '../keyed-limit.js'
import type { Lifecycle } from '../lifecycle.js'
import type { Rate, RateLimit } from '../rate-limit.js'
import { turnIfBusy } from '../turns.js'
import { validator } from '../validate.js'
import { successStatus } from './openapi/document.js'
import { takeSlot } from './pages.js'

declare module 'fastify' {
  interface FastifyRequest {
    actor: Actor | undefined
  }
}

/** A request that has passed its route's access rule and schemas. */
export interface Call<K extends RouteKey> {
  actor: Routes[K]['access'] extends 'public' ? undefined : Actor
  params: Record<ParamNames<K>, string>
  query: QueryOf<K>
  body: BodyOf<K>
  request: FastifyRequest
  reply: FastifyReply
}

/** A route with no `reply` schema returns nothing, or a stream, buffer or string for Fastify to send. */
type Handler<K extends RouteKey> = (
  call: Call<K>,
) => ReplyOf<K> extends undefined ? unknown : ReplyOf<K> | Promise<ReplyOf<K>>

interface HandleOptions {
  /** Runs before the body is read, after the access rule: the place to check a route's own secret. */
  onRequest?: (request: FastifyRequest, reply: FastifyReply) => Promise<void>
  /** Prepares a Fastify scope that holds this route alone, for its own body parser or error handler. */
  scope?: (scope: FastifyInstance) => unknown
}

/** Finds a request's actor. Undefined means no credentials; bad ones throw. */
export type Identify = (request: FastifyRequest) => Promise<Actor | undefined>

/** A call that has succeeded and is not yet answered. */
export interface Finished {
  route: RouteKey
  spec: RouteSpec
  actor: Actor | undefined
  params: Record<string, string>
  /** The body, or else the query. */
  input: object | undefined
  result: unknown
}

const noQuery = Type.Object({}, { additionalProperties: false })
/** A large body is held in memory whole, so a user may have only a few being read at once. */
const largeBodies = new KeyedLimit(4)
const largeBody = 128 * 1024
const checkParams = validator(Type.Unknown(), 'The path')

/** Gives the routes that `protocol/routes.ts` declares their handlers. */
export class Api {
  identify: Identify = async () => undefined
  audit: (finished: Finished) => Promise<void> = async () => {}
  private readonly limitUser: RateLimit
  private readonly limitAddress: RateLimit
  /** The actors of `call`s in progress, by a secret that each one's request carries. */
  private readonly callers = new Map<unknown, Actor>()

  constructor(
    private readonly server: FastifyInstance,
    private readonly prefix: string,
    private readonly lifecycle: Lifecycle,
    rateLimit: (rate: Rate) => RateLimit,
  ) {
    this.limitUser = rateLimit({ of: 'requests', burst: 10_000, perSecond: 500 })
    this.limitAddress = rateLimit({ of: 'requests from this address', burst: 10_000, perSecond: 500 })
    server.decorateRequest('actor', undefined)
  }

  handle<K extends RouteKey>(key: K, handler: Handler<K>, { onRequest, scope }: HandleOptions = {}): void {
    const [method, url] = key.split(' ') as [string, string]
    const table = Object.values(routeGroups).find((routes) => key in routes) as Routes
    const spec: RouteSpec = table[key]
    // Other systems add parameters of their own to public URLs, such as a hook's.
    const query = spec.query ?? (spec.access === 'public' ? undefined : noQuery)
    const checkQuery = query && validator(query, 'The query', true)
    const checkBody = spec.body && validator(spec.body, 'The body')
    const status = successStatus(spec)
    const audited = spec.audit ?? (spec.access === 'admin' && method !== 'GET')
    const run = audited ? this.withAudit(key, spec, handler) : handler
    const admit = async (request: FastifyRequest, reply: FastifyReply): Promise<void> => {
      await this.admit(request, spec.access)
      if (!spec.body || !request.actor) return
      if (Number(request.headers['content-length']) > largeBody) await takeSlot(request.actor, reply, largeBodies)
      else if (request.headers['transfer-encoding']) await takeSlot(request.actor, reply)
    }
    const route: RouteOptions = {
      method,
      url,
      onRequest: onRequest ? [admit, onRequest] : admit,
      handler: async (request, reply) => {
        reply.code(status)
        await turnIfBusy(request.actor?.id ?? request.ip)
        return run({
          actor: request.actor,
          params: checkParams(request.params),
          query: checkQuery?.(withoutBlanks(request.query as object)),
          body: checkBody ? checkBody(request.body ?? {}) : request.body,
          request,
          reply,
        } as Call<K>)
      },
    }
    if (!scope) {
      this.server.route(route)
      return
    }
    this.server.register(async (instance) => {
      await scope(instance)
      instance.route(route)
    })
  }

  private withAudit<K extends RouteKey>(route: K, spec: RouteSpec, handler: Handler<K>): (call: Call<K>) => unknown {
    return async (call) => {
      const result = await handler(call)
      const input = (spec.body ? call.body : call.query) as object | undefined
      await this.audit({ route, spec, actor: call.actor, params: call.params, input, result })
      return result
    }
  }

  /** Runs a route in this process. */
  async call<K extends RouteKey>(key: K, actor: Actor, { params, query, body }: CallOptions<K>): Promise<ReplyOf<K>> {
    const [method, pattern] = key.split(' ') as ['GET', string]
    const path = pattern.replace(/:(\w+)/g, (_, name: ParamNames<K>) => encodeURIComponent(params?.[name] ?? ''))
    const secret = randomUUID()
    this.callers.set(secret, actor)
    const answer = await this.server
      .inject({
        method,
        url: this.prefix + path,
        query: query as never,
        body: body as never,
        headers: { 'x-linkroom-call': secret },
      })
      .finally(() => this.callers.delete(secret))
    const result = answer.body ? answer.json() : undefined
    if (answer.statusCode < 400) return result
    throw Object.assign(new Error(result.message), result, { statusCode: answer.statusCode })
  }

  private async admit(request: FastifyRequest, access: RouteSpec['access']): Promise<void> {
    if (this.lifecycle.stopping.aborted) throw new AppError('server_stopping', {}, 1)
    if (access === 'public') return this.limitAddress(request.ip)
    let actor: Actor | undefined
    try {
      actor = this.callers.get(request.headers['x-linkroom-call']) ?? (await this.identify(request))
    } finally {
      if (!actor) this.limitAddress(request.ip)
    }
    if (!actor) throw new AppError('token_required')
    this.limitUser(actor.id)
    if (access === 'admin' && !actor.admin) throw new AppError('admin_only')
    request.actor = actor
  }
}

/** `?before=&limit=5` leaves `before` out, as a form or a URL template means it to. */
function withoutBlanks(query: object): object {
  return Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''))
}
