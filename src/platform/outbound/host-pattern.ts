import { isIP } from 'node:net'
import { domainToASCII } from 'node:url'
import ipaddr from 'ipaddr.js'
import { type Address, bareHost, parseAddress } from './policy.js'

/** One entry of a list of hosts: it matches a name, an address or neither. */
export type HostPattern = (host: string | Address) => boolean

/** Reads a host name, `*.suffix`, an address or a CIDR range. Undefined for anything else. */
export function parseHostPattern(entry: string): HostPattern | undefined {
  const text = bareHost(entry)
  if (isIP(text)) {
    const address = parseAddress(text)
    return inRange([address, address.kind() === 'ipv4' ? 32 : 128])
  }
  if (isIP(text.split('/')[0] as string)) return ipaddr.isValidCIDR(text) ? inRange(ipaddr.parseCIDR(text)) : undefined
  const [, wildcard, written] = /^(\*?\.)?([^*/:?#@\\]+)$/.exec(text) ?? []
  const name = domainToASCII(written ?? '')
  // `10.1` would be read as the address 10.0.0.1, which is unlikely to be what was meant.
  if (!name || isIP(name)) return undefined
  return wildcard ? (host) => typeof host === 'string' && host.endsWith(`.${name}`) : (host) => host === name
}

function inRange(range: [Address, number]): HostPattern {
  return (host) => typeof host !== 'string' && host.kind() === range[0].kind() && host.match(range)
}
