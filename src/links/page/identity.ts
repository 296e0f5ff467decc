// What a page says of its site, and of its own place in that site.
import { unescape as percentDecode } from 'node:querystring'
import { getDomain } from 'tldts'
import { candidates, type Sourced } from './candidates.js'
import type { Page } from './page.js'
import { fold } from './text.js'

const homeSegment =
  /^(?:[a-z]{2}[-_](?:[a-z]{2}|han[st])|en|zh|cn|tw|hk|ja|jp|ko|de|fr|es|pt|it|nl|pl|ru|us|uk|home|latest|stable|docs|(?:index|default|home|main|portal)\.\w+)?$/i
/** What a site adds to its name for a part of itself. */
const department =
  /^(?:com|net|org|co|uk|cn|inc|news|blog|sports?|video|music|docs|documentation|help|helpcenter|support|developers?|learn|store|shop|community|forums?|wiki|online|magazine|official|site|website|官网|官方网站|中文网|中国|网|新闻|博客|社区|论坛){0,2}$|^\p{sc=Han}{2}$/u

/** Whether an address is a site's front page, in any language, and so not a deep link. */
export function isHomeUrl({ pathname, search, hash }: URL): boolean {
  const segments = (pathname + hash.slice(1).replace(/^!|\?.*/g, '')).split('/')
  return segments.length < 6 && segments.every((name) => homeSegment.test(name)) && !/[?&](?:p|\w{0,9}id)=/.test(search)
}

export const isSameSite = (a: URL, b: URL): boolean =>
  a.host === b.host || (getDomain(a.hostname) ?? a.host) === (getDomain(b.hostname) ?? b.host)

export const identityOf = (page: Page): Identity => page.once(readIdentity)
const readIdentity = (page: Page): Identity => new Identity(page)

export class Identity {
  readonly statedName: Sourced | undefined
  readonly isHome: boolean
  /** Whether the page is a deep link that gives the home page as its address: a sign that its tags are the whole site's. */
  readonly claimsHome: boolean
  /** Whether the page gives a deep link as its address: a sign that its tags were written for it. */
  readonly claimsDeepLink: boolean
  private readonly names: string[]
  private readonly segments: string[]

  constructor(page: Page) {
    const { url, site } = page
    const declared = [page.resolve(page.meta('og:url')), page.resolve(page.link('canonical'))].filter((each) => !!each)
    // A copy of a page on another host is judged by the address of the original.
    this.isHome = isHomeUrl(declared[0] && !isSameSite(declared[0], url) ? declared[0] : url)
    this.claimsHome = !this.isHome && declared[0] !== undefined && isHomeUrl(declared[0])
    this.claimsDeepLink = declared.some((each) => !isHomeUrl(each))
    ;[this.statedName] = candidates(page, 'siteName')
    const stated = this.statedName?.value.slice(0, 100) ?? ''
    const names = [stated, stated.split(/ [-–—|] /, 1)[0], stated.replace(/\.[a-z]{2,3}$| Inc\.?$/i, ''), site?.name]
    for (const host of new Set([url, ...declared].map(({ hostname }) => hostname.replace(/^www\./, '')))) {
      const domain = getDomain(host) ?? ''
      names.push(host, domain, domain.split('.', 1)[0])
    }
    this.names = [...new Set(names)].map(key).filter(Boolean)
    this.segments = percentDecode(url.pathname.slice(0, 500)).split('/').map(fold).filter(Boolean)
  }

  isSiteName(text: string): boolean {
    return text.length < 100 && this.names.includes(key(text))
  }

  /** The site's name, or that of a part of it: `Acme`, `Acme Blog`, `Acme, the widget people`. */
  isBrand(text: string): boolean {
    if (text.length >= 100) return false
    const lead = key(text.split(/[,，(（]/, 1)[0])
    const isOf = (name: string): boolean =>
      lead.startsWith(name) && department.test(lead.slice(name.length, name.length + 24))
    return this.isSiteName(text) || this.names.some((name) => name.length > 2 && isOf(name))
  }

  /** Whether the site's name stands as a word in this text. */
  isNamedIn(text: string): boolean {
    const words = text.split(/[^\p{L}\p{N}]+/u).map((word) => word.toLowerCase())
    const isChinese = (name: string): boolean => /\p{sc=Han}{2}/u.test(name)
    return this.names.some((name) =>
      isChinese(name) ? text.includes(name) : words.some((word, at) => name === word || name === word + words[at + 1]),
    )
  }

  /** Whether the address spells out this text, which is then the page's subject. */
  isInPath(text: string): boolean {
    const folded = fold(text)
    return folded.length > 2 && this.segments.some((name) => name.includes(folded.slice(0, 12)))
  }

  /** Whether the address ends in just this text, as that of a page about it does. */
  endsPath(text: string): boolean {
    return this.segments.at(-1) === fold(text)
  }
}

const key = (name: string | undefined): string => fold(name ?? '').replace(/^(?:the|www)/, '')
