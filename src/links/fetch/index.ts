import { isIP } from 'node:net'
import pTimeout from 'p-timeout'
import type { CookieJar } from 'tough-cookie'
import type { Dispatcher } from 'undici'
import { type AddressPolicy, bareHost, createOutbound, type Outbound } from '../../platform/outbound/index.js'
import type { Settings } from '../../platform/settings.js'
import { NoCard } from '../no-card.js'
import { bytesOf, discard, header, type Response } from './body.js'
import { previewPolicy } from './guard.js'
import { isOneTimeLink } from './one-time-links.js'
import { keepCookies, redirectTarget } from './redirects.js'
import { Slots } from './slots.js'

export { bytesOf, chunksOf, header, maxAgeOf, peek, type Response } from './body.js'
export { keepCookies }

const maxRedirects = 10
const maxUrlLength = 8192
const redirectStatuses = new Set([301, 302, 303, 307, 308])

const accepted = {
  page: 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8',
  json: 'application/json',
  image: 'image/webp,image/png,image/jpeg,image/*;q=0.8,*/*;q=0.5',
}

/** One fetch, across its redirects and refreshes. Its cookies end with it. */
export interface Visit {
  wants: keyof typeof accepted
  signal: AbortSignal
  /** Every URL asked for so far. */
  trail: URL[]
  cookies?: CookieJar
  /** Replace the usual request headers of the same names. */
  headers?: Record<string, string>
}

export interface FetchOptions {
  /** Takes the place of the network, and of the checks on addresses. Names still meet the lists. */
  dispatcher?: Dispatcher
  /** Takes the place of the allow and deny lists. */
  policy?: Required<AddressPolicy>
  /** Request headers to set or, as undefined, to drop. It is asked again for each redirect, API call and image. */
  headers?(url: URL): Record<string, string | undefined> | undefined
  isOwnUrl?(url: URL): boolean
}

/** Makes every request that a card needs, so that pages, redirects, oEmbed and images all meet the same rules. */
export class Fetcher {
  private readonly outbound: Outbound
  private readonly policy: Required<AddressPolicy>
  private readonly slots: Slots

  constructor(
    readonly settings: Settings,
    private readonly options: FetchOptions,
  ) {
    const { dispatcher, policy = previewPolicy(settings) } = options
    this.policy = policy
    this.outbound = dispatcher ? { dispatcher, close: async () => {} } : createOutbound(settings, policy)
    this.slots = new Slots(settings.previewFetches, settings.previewFetchesPerHost)
  }

  /** Follows redirects, and gives `read` the response that ends them. An error status throws. */
  async get<T>(url: URL, visit: Visit, read: (response: Response) => Promise<T>): Promise<T> {
    const result = await this.getOnce(url, visit, read)
    return result instanceof URL ? this.get(result, visit, read) : result
  }

  /** Like `get`, but returns a redirect's target. */
  async getOnce<T>(url: URL, visit: Visit, read: (response: Response) => Promise<T>): Promise<T | URL> {
    this.check(url, visit)
    visit.trail.push(url)
    return this.slots.run(url.host, async () => {
      const response = await this.request(url, visit)
      try {
        if (response.statusCode < 300) return await read(response)
        if (!redirectStatuses.has(response.statusCode))
          throw new NoCard('status', `the site answered ${response.statusCode}`)
        await keepCookies(response, visit)
        return redirectTarget(response)
      } finally {
        discard(response)
      }
    })
  }

  /** The whole body, which must be under `maxBytes`. */
  bytes(url: URL, wants: Visit['wants'], maxBytes: number, signal: AbortSignal): Promise<Buffer> {
    return this.get(url, { wants, signal, trail: [] }, async (response) => {
      const body = Number(header(response, 'content-length')) > maxBytes ? null : await bytesOf(response, maxBytes + 1)
      if (!body || body.length > maxBytes) throw new NoCard('unreadable', `the body is over ${maxBytes} bytes`)
      return body
    })
  }

  /** Throws unless the rules let this link be fetched, as far as they can tell without a look-up. */
  admit(url: URL): void {
    this.check(url, { wants: 'page', trail: [] })
    this.checkName(url)
  }

  close(): Promise<unknown> {
    return this.outbound.close()
  }

  private check(url: URL, { trail, wants }: Pick<Visit, 'trail' | 'wants'>): void {
    if (trail.length > maxRedirects) throw new NoCard('redirects', `more than ${maxRedirects} redirects`)
    const redirected = trail.length > 0
    const skip = (why: string): NoCard =>
      new NoCard(redirected ? 'redirects' : 'skipped', `${redirected ? 'it leads to' : 'it is'} ${why}`)
    if (url.protocol !== 'http:' && url.protocol !== 'https:') throw skip('not an http or https URL')
    if (url.href.length > maxUrlLength) throw skip(`a URL of over ${maxUrlLength} characters`)
    if (url.username || url.password) throw skip('a URL with credentials')
    if (this.options.isOwnUrl?.(url)) throw skip("one of this server's own URLs")
    // Image hosts sign their URLs with the same words, and a page names its image in order to have it fetched.
    if (wants === 'page' && isOneTimeLink(url)) throw skip('a sign-in, reset or unsubscribe link')
  }

  private checkName({ hostname }: URL): void {
    const host = bareHost(hostname)
    const refusal = isIP(host) ? undefined : this.policy.name(host)
    if (refusal) throw new NoCard('refused', refusal)
  }

  private async request(url: URL, { wants, signal, cookies, headers: replaced }: Visit): Promise<Response> {
    signal.throwIfAborted()
    if (this.options.dispatcher) this.checkName(url)
    const cookie = cookies?.getCookieStringSync(url.href)
    const headers = {
      'user-agent': this.settings.previewUserAgent,
      accept: accepted[wants],
      'accept-language': this.settings.previewLanguage,
      'accept-encoding': 'gzip, deflate, br',
      ...(cookie && { cookie }),
      ...replaced,
      ...this.options.headers?.(url),
    }
    const { origin, pathname, search } = url
    const request = this.outbound.dispatcher.request({
      origin,
      path: pathname + search,
      method: 'GET',
      headers,
      signal,
    })
    // undici checks the signal only once it has connected.
    const response = await pTimeout(request, { milliseconds: Number.POSITIVE_INFINITY, signal })
    // A body that breaks while nobody reads it must not be an uncaught error.
    response.body.on('error', () => {})
    return Object.assign(response, { url })
  }
}
