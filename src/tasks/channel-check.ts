import type { FastifyRequest } from 'fastify'
import { finder } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { hashSecret } from '../platform/ids.js'
import type { Channel } from '../protocol/tasks.js'
import { toChannel } from './channels.js'
import type { Context } from './context.js'
import { channels } from './tables.js'

const channelByKey = finder(channels, 'keyHash')

export interface ChannelCheck {
  /** Give it to any route that outside systems call. It refuses before the body is read. */
  onRequest(request: FastifyRequest): Promise<void>
  /** The channel of a request that has passed. */
  channelOf(request: FastifyRequest): Channel
}

export function checkChannels({ db, log, rateLimit }: Context): ChannelCheck {
  const limit = rateLimit({ of: 'callbacks from this channel', burst: 1_000, perSecond: 50 })
  const admitted = new WeakMap<FastifyRequest, Channel>()
  return {
    async onRequest(request) {
      const key = request.headers['x-channel-auth']
      const row = key && (await channelByKey.first(db, { keyHash: hashSecret(String(key)) }))
      if (!row) {
        const refusal = new AppError(key ? 'channel_key_unknown' : 'channel_key_required')
        log.warn({ address: request.ip, route: request.routeOptions.url, cause: refusal.message }, 'refused a callback')
        throw refusal
      }
      limit(row.id)
      admitted.set(request, toChannel(row))
    },
    channelOf: (request) => admitted.get(request) as Channel,
  }
}
