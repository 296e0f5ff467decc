import { type Cheerio, load } from 'cheerio/slim'
import type { Element } from 'domhandler'
import { builtInResolvers } from '../resolvers/index.js'
import type { Facts, Resolver } from '../resolvers/resolver.js'
import { siteOf } from '../sites/index.js'
import type { Site } from '../sites/site.js'
import { rawTextOf, textOf } from './element-text.js'
import { readJsonLd } from './json-blocks.js'
import { cleanText } from './text.js'
import type { Tree } from './tree.js'

// `load` builds a class each time, so one instance wraps every page's nodes.
const $ = load('')
const maxUrlLength = 8192
const maxTexts = 20

/** What resolvers read: as much of a page as has arrived. */
export class Page {
  /** The oEmbed answer for this page, once it has been fetched. */
  oembed: Facts | undefined
  readonly site: Site | undefined
  /** The whole chain for this page, in order. */
  readonly resolvers: Resolver[]
  private readonly memos = new Map<unknown, unknown>()

  constructor(
    /** The page's address, after redirects. */
    readonly url: URL,
    readonly tree: Tree,
    readonly custom: Resolver[],
  ) {
    this.site = siteOf(url)
    this.resolvers = [...custom, ...(this.site ? [this.site] : []), ...builtInResolvers]
  }

  /** The elements that match a CSS selector, as a cheerio selection. */
  find(selector: string): Cheerio<Element> {
    return $(this.tree.root).find(selector)
  }

  /** The elements with this tag name, in order. It costs less than a selector. */
  all(name: string): readonly Element[] {
    return this.tree.named(name)
  }

  /** The text of the first elements that match, leaving out one that has only partly arrived. */
  texts(selector: string): string[] {
    const found = /^\w+$/.test(selector) ? this.all(selector) : this.find(selector).toArray()
    return found
      .slice(0, maxTexts)
      .filter((element) => !this.tree.isOpen(element))
      .map((element) => textOf(element))
  }

  /** The content of the first of these meta tags that has any. Give names in lower case; microdata as `itemprop:name`. */
  meta(...names: string[]): string | undefined {
    for (const name of names) if (this.tree.metas.has(name)) return this.tree.metas.get(name)?.[0]
    return undefined
  }

  /** The content of every meta tag with this name. */
  metaAll(name: string): string[] {
    return this.tree.metas.get(name) ?? []
  }

  /** The address in the first `<link>` with this `rel`. Give it in lower case. */
  link(rel: string): string | undefined {
    return this.tree.links.get(rel)?.attribs.href
  }

  /** Calls `read` the first time that it is given, and remembers the result. */
  once<T>(read: (page: Page) => T): T {
    if (!this.memos.has(read)) this.memos.set(read, read(this))
    return this.memos.get(read) as T
  }

  /** The text of `<title>`, as one line. */
  get title(): string {
    return this.once(readTitle)
  }

  /** The page's JSON-LD blocks that parse. */
  get jsonLd(): unknown[] {
    return this.once(readJsonLd)
  }

  /** The first group of the first match in an inline script. */
  inScript(pattern: RegExp): string | undefined {
    for (const script of this.all('script')) {
      const found = pattern.exec(rawTextOf(script))?.[1]
      if (found) return found
    }
    return undefined
  }

  /** What relative references are resolved against. */
  get base(): string {
    return this.once(readBase)
  }

  /** A reference on this page as an absolute http(s) URL. */
  resolve(reference: string | undefined): URL | undefined {
    const url = reference?.trim() && reference.length <= maxUrlLength ? URL.parse(reference, this.base) : null
    return url && /^https?:$/.test(url.protocol) ? url : undefined
  }
}

const readTitle = (page: Page): string => cleanText(page.texts('title')[0] ?? '')

function readBase(page: Page): string {
  const href = page.all('base').find(({ attribs }) => 'href' in attribs)?.attribs.href ?? ''
  return (URL.parse(href.slice(0, 2048), page.url.href) ?? page.url).href
}
