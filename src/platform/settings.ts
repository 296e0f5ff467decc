import { isIPv6 } from 'node:net'
import { resolve } from 'node:path'
import ipaddr from 'ipaddr.js'
import type { Env } from './env.js'

/** The settings that more than one feature needs. A feature reads its own from `Env`. */
export interface Settings {
  host: string
  port: number
  dataDir: string
  databaseUrl: string | undefined
  /** With no final slash. Set only when the operator has set it; `Platform.baseUrl` has the fallback. */
  publicUrl: string | undefined
  messageUrl: string | undefined
  corsOrigins: string[]
  trustedProxies: string[]
  rateLimit: boolean
  logLevel: string
}

export function readSettings(env: Env): Settings {
  return {
    host: env.text('LINKROOM_HOST')?.normalize('NFKC') ?? '127.0.0.1',
    port: env.integer('LINKROOM_PORT', 0, 65_535) ?? 3000,
    dataDir: resolve(env.text('LINKROOM_DATA_DIR') ?? 'data'),
    databaseUrl: env.parsed('LINKROOM_DATABASE_URL', 'a postgres:// URL', (value) =>
      /^postgres(ql)?:\/\//i.test(value) ? value : undefined,
    ),
    publicUrl: env.url('LINKROOM_PUBLIC_URL')?.href.replace(/\/*([?#].*)?$/, ''),
    messageUrl: env.parsed('LINKROOM_MESSAGE_URL', 'an http or https URL with {roomId} or {messageId}', (value) =>
      /^https?:$/.test(new URL(value).protocol) && !/[{}]/.test(value.replace(/\{(roomId|messageId)\}/g, ''))
        ? value
        : undefined,
    ),
    corsOrigins: env.list('LINKROOM_CORS_ORIGINS', 'origins such as https://app.example.com', originOf) ?? [],
    trustedProxies:
      env.list('LINKROOM_TRUSTED_PROXIES', 'addresses or CIDR ranges', (entry) =>
        ipaddr.isValid(entry) || ipaddr.isValidCIDR(entry) ? entry : undefined,
      ) ?? [],
    rateLimit: env.flag('LINKROOM_RATE_LIMIT') ?? true,
    logLevel:
      env.choice('LINKROOM_LOG_LEVEL', ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']) ?? 'info',
  }
}

function originOf(entry: string): string | undefined {
  const url = new URL(entry)
  return url.host && url.pathname.length <= 1 && !entry.includes('*') ? `${url.protocol}//${url.host}` : undefined
}

/** The URL at which this machine reaches a listener on `host` and `port`. */
export function localUrl(host: string, port: number): string {
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`
}
