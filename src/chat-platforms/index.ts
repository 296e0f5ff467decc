import type { DestinationKind } from '../protocol/destinations.js'
import type { Adapter } from './adapter.js'
import { dingtalk } from './dingtalk/index.js'
import type { Http } from './http.js'
import { lark } from './lark/index.js'
import { webhook } from './webhook/index.js'
import { wecom } from './wecom/index.js'

/** `webhook` is last because its `urlPattern` matches every URL. */
export const chatPlatforms = [dingtalk, lark, wecom, webhook]

export type Adapters = Record<DestinationKind, Adapter>

export function createAdapters(http: Http): Adapters {
  const all = chatPlatforms.flatMap(({ adapters, dialect }) =>
    adapters.map((create): Adapter => ({ ...create(http), dialect })),
  )
  return Object.fromEntries(all.map((adapter) => [adapter.info.kind, adapter])) as Adapters
}
