import { isUtf8 } from 'node:buffer'
import { type Cheerio, load } from 'cheerio/slim'
import { type Document, type Element, isTag } from 'domhandler'
import { getEncoding } from 'encoding-sniffer/sniffer'
import { parseDocument } from 'htmlparser2'
import iconv from 'iconv-lite'
import type { Skimmer } from './skimmer.js'

// `load` builds a class each time, so one instance wraps every page's nodes.
const $ = load('')
const maxJsonLdBytes = 512 * 1024

type Source = Pick<Skimmer, 'kept' | 'charsetTags' | 'jsonLd' | 'scripts'>

/** What resolvers read: a page's meta, link, title and heading elements, and its inline scripts. */
export class Page {
  /** The oEmbed answer for this page, once it has been fetched. */
  oembed: Record<string, unknown> | undefined
  private readonly encoding: string
  private readonly root: Cheerio<Document>
  private readonly elements: Element[]
  private readonly metas = new Map<string, string>()
  private readonly readings = new Map<unknown, unknown>()
  private parsedJsonLd: unknown[] | undefined

  constructor(
    readonly url: URL,
    private readonly source: Source,
    charset?: string,
  ) {
    this.encoding = encodingOf(source, charset)
    const document = parseDocument(this.decode(source.kept))
    this.root = $(document)
    this.elements = document.children.filter(isTag)
    for (const { attribs } of this.all('meta')) {
      const content = attribs.content ?? attribs.value
      if (!content?.trim()) continue
      for (const name of [attribs.property, attribs.name, attribs.itemprop && `itemprop:${attribs.itemprop}`]) {
        const key = name?.trim().toLowerCase()
        if (key && !this.metas.has(key)) this.metas.set(key, content)
      }
    }
  }

  find(selector: string): Cheerio<Element> {
    return this.root.find(selector)
  }

  /** The outermost elements with these names, in order. Cheaper than a selector, for what every page is asked. */
  all(...names: string[]): Element[] {
    return this.elements.filter(({ name }) => names.includes(name))
  }

  /** The text of each element that matches. */
  texts(selector: string): string[] {
    return this.find(selector)
      .toArray()
      .map((element) => $(element).text())
  }

  /** The content of the first of these meta tags that has any. Give names in lower case; microdata as `itemprop:name`. */
  meta(...names: string[]): string | undefined {
    return this.metas.get(names.find((name) => this.metas.has(name)) ?? '')
  }

  /** The address in the first `<link>` with this `rel`. Give it in lower case. */
  link(rel: string): string | undefined {
    return this.all('link').find(({ attribs }) => attribs.rel?.toLowerCase().split(/\s+/).includes(rel))?.attribs.href
  }

  /** What `read` gave the first time that it was asked of this page. */
  once<T>(read: (page: Page) => T): T {
    if (!this.readings.has(read)) this.readings.set(read, read(this))
    return this.readings.get(read) as T
  }

  /** The page's JSON-LD blocks that parse. */
  get jsonLd(): unknown[] {
    this.parsedJsonLd ??= this.source.jsonLd.flatMap((block) => {
      if (block.length > maxJsonLdBytes) return []
      // Sites leave raw line breaks in strings, and wrap the block as they would a script.
      const json = this.decode(block).replace(/[\n\r\t]/g, ' ')
      try {
        return [JSON.parse(json.slice(json.search(/\{|\[(?!CDATA)/), lastBracket(json) + 1))]
      } catch {
        return []
      }
    })
    return this.parsedJsonLd
  }

  /** The first group of the first match in an inline script. The pattern sees bytes, so it must be ASCII. */
  inScript(pattern: RegExp): string | undefined {
    for (const script of this.source.scripts) {
      const found = pattern.exec(script)?.[1]
      if (found) return this.decode(found)
    }
    return undefined
  }

  /** A reference on this page as an absolute http(s) URL. */
  resolve(reference: string | undefined): URL | undefined {
    if (!reference?.trim()) return undefined
    const base = /^https?:/i.test(reference) ? undefined : this.all('base').find(({ attribs }) => 'href' in attribs)
    const url = URL.parse(reference, ((base && URL.parse(base.attribs.href ?? '', this.url.href)) ?? this.url).href)
    return url && /^https?:$/.test(url.protocol) ? url : undefined
  }

  private decode(latin1: string): string {
    return iconv.decode(Buffer.from(latin1, 'latin1'), this.encoding)
  }
}

function lastBracket(json: string): number {
  const end = json.lastIndexOf(']]>')
  const body = end > json.length - 20 && end >= 0 ? json.slice(0, end) : json
  return Math.max(body.lastIndexOf('}'), body.lastIndexOf(']'))
}

/** Only the tags that may name a charset are sniffed, so one is found however late the page declares it. */
function encodingOf({ kept, charsetTags }: Source, charset: string | undefined): string {
  // Three bytes that spell a character in UTF-8 are next to no other encoding's, whatever a stale label says.
  if (/[\xe0-\xef][\x80-\xbf]{2}.*[\xe0-\xef]|[a-z]\xc3[\x80-\xbf]/s.test(kept) && isUtf8(Buffer.from(kept, 'latin1')))
    return 'utf-8'
  const name = getEncoding(Buffer.from(charsetTags, 'latin1'), {
    transportLayerEncodingLabel: charset,
    defaultEncoding: 'utf-8',
    maxBytes: charsetTags.length,
  })
  return iconv.encodingExists(name) ? name : 'utf-8'
}
