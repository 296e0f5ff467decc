import ipaddr from 'ipaddr.js'

export type Address = ipaddr.IPv4 | ipaddr.IPv6

/** Where a dispatcher may connect. Each check gives its reason for refusing, or undefined to allow. */
export interface AddressPolicy {
  /** Asked of a host name before it is looked up. */
  name?(name: string): string | undefined
  /** Asked of every address before it is connected to. `name` is absent where the URL holds the address itself. */
  address(address: Address, name?: string): string | undefined
  /** Asked of a name that only the proxy could resolve. */
  unresolved?(name: string): string | undefined
}

/** The policy forbade a connection. The message holds no more of the URL than its host. */
export class RefusedAddressError extends Error {
  readonly code = 'ADDRESS_REFUSED'
}

const nat64 = ipaddr.parseCIDR('64:ff9b::/96')

/** An IPv6 address that only carries an IPv4 one (mapped, or NAT64) is judged as that one. */
export function parseAddress(text: string): Address {
  const address = ipaddr.process(text)
  return address.kind() === 'ipv6' && address.match(nat64)
    ? ipaddr.fromByteArray(address.toByteArray().slice(12))
    : address
}

/** A URL's `hostname` without an IPv6 address's brackets or a name's final dot. */
export function bareHost(hostname: string): string {
  return hostname.replace(/^\[|\]$|\.$/g, '')
}

/** For addresses that an administrator chose: they may be private or loopback, but not a cloud's metadata service. */
export const notLinkLocal: AddressPolicy = {
  address: (address) => (address.range() === 'linkLocal' ? `${address} is a link-local address` : undefined),
  unresolved: (name) => (name === 'metadata.google.internal' ? `${name} is a link-local service` : undefined),
}
