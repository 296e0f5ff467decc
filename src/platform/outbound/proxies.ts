import { isIP } from 'node:net'
import { type Dispatcher, ProxyAgent } from 'undici'
import type { Env } from '../env.js'
import { parseHostPattern } from './host-pattern.js'
import { bareHost, parseAddress } from './policy.js'

interface Proxies {
  /** Undefined where the target is reached directly. */
  pick(target: URL): Dispatcher | undefined
  close(): Promise<unknown>
}

/** The proxies that `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY` describe, in either letter case, if there are any. */
export function readProxies(env: Env): Proxies | undefined {
  const http = readProxy(env, 'HTTP_PROXY')
  const https = readProxy(env, 'HTTPS_PROXY') ?? http
  if (!https) return undefined
  const exemptions = (env.text('no_proxy') ?? env.text('NO_PROXY') ?? '').split(/[\s,;]+/).map(exemption)
  return {
    pick(target) {
      if (exemptions.some((exempts) => exempts(target))) return undefined
      return target.protocol === 'https:' ? https : http
    },
    close: () => Promise.all([http?.destroy(), https.destroy()]),
  }
}

function readProxy(env: Env, name: string): Dispatcher | undefined {
  const parse = (value: string): Dispatcher | undefined => {
    const uri = value.includes('://') ? value : `http://${value}`
    // Plain HTTP is forwarded, not tunnelled: many proxies allow CONNECT to port 443 alone.
    return /^(https?|socks5):/i.test(uri) ? new ProxyAgent({ uri, proxyTunnel: false }) : undefined
  }
  const expected = 'an http, https or socks5 URL'
  return env.parsed(name.toLowerCase(), expected, parse) ?? env.parsed(name, expected, parse)
}

/** As in curl, a name covers its subdomains too. Other programs share the variable, so an odd entry is passed over. */
function exemption(entry: string): (target: URL) => boolean {
  if (entry === '*') return () => true
  const [, written = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? []
  const name = written.replace(/^\*?\./, '')
  const patterns = [parseHostPattern(name), parseHostPattern(`*.${name}`)]
  return (target) => {
    if (port && port !== (target.port || (target.protocol === 'https:' ? '443' : '80'))) return false
    const host = bareHost(target.hostname)
    return patterns.some((matches) => matches?.(isIP(host) ? parseAddress(host) : host))
  }
}
