// Nearly all of a page is of no use to a card. The skimmer steps over that part with native regular expressions,
// without decoding it, and keeps the few elements that are worth a parser's time. It reads bytes as Latin-1: in the
// encodings of the web, the bytes of <, > and quotes are never part of another character.

const attributes = String.raw`[^>=]*(?:=\s*(?:"[^"]*"|'[^']*'|(?!["'\s])[^\s>]*(?=[\s>]))[^>=]*){0,200}>`
const notable = 'meta|link|base|title|h1|script|style|svg|textarea|template|noscript|body|/head|/noscript'
/** An element that its class or id calls a title: the headline of many a page that has no `<h1>`. */
const titled = String.raw`(?:h2|h3|div|p|span)\s[^>]{0,200}?(?:class|id)\s*=\s*["']?[^"'>]{0,100}?(?:title|headline)`

const skipping = (kept: string): RegExp =>
  new RegExp(`(?:[^<]+|<(?!${kept})[a-z/]${attributes}|<(?=[^a-z/!])|<!(?=[^-]|-[^-])[^>]*>){0,500}`, 'iy')
const skipAll = skipping(String.raw`(?:${notable})[\s/>]`)
const skipUntitled = skipping(String.raw`(?:${notable})[\s/>]|${titled}`)
// The look-ahead keeps a tag that has not ended from being tried again with every shorter name.
const tag = new RegExp(`<(/?[a-z][a-z0-9]*)(?![a-z0-9])${attributes}`, 'iy')

const closing = (name: string): RegExp => new RegExp(String.raw`</${name}(?:[\s/][^<>]*)?>`, 'iy')
/** Elements whose content is not markup, or not the page's own. */
const opaque = new Map(['title', 'script', 'style', 'svg', 'textarea', 'template'].map((name) => [name, closing(name)]))
// Left open in a heading, one of these would swallow the elements that are kept after it.
const notWords = /<!--.*?(?:-->|$)|<(script|style|svg|textarea|title)\b.*?(?:<\/\1>|$)|<[a-z][^<>]*$/gis
const commentEnd = /--!?>/g

const maxHeadingBytes = 4096
const maxTagBytes = 32 * 1024
const maxKeptBytes = 128 * 1024
const maxHeadings = 6
const maxTitled = 12
const maxUnclosed = 3
const maxScripts = 500
const usefulLink = /image_src|oembed|canonical/i
const usefulMeta = /title|desc|image|thumb|name\W{1,4}(?:site|app|name)|og:|charset|refresh|twitter:site/i

export class Skimmer {
  /** The kept elements, as undecoded HTML. */
  kept = ''
  /** Those of them that may name the page's encoding. */
  charsetTags = ''
  readonly jsonLd: string[] = []
  readonly scripts: string[] = []
  inBody = false
  /** Whether headings other than `<h1>` are worth keeping. */
  wantsTitled = true
  private pending = ''
  private retryAt = 0
  private inNoscript = false
  private unclosed = 0
  private headings = 0
  private titledElements = 0

  write(bytes: string): void {
    this.pending += bytes
    if (this.pending.length >= this.retryAt) this.skim(false)
  }

  /** Skims what has been held back. With `last`, a heading or an SVG that never closed is passed over. */
  skim(last: boolean): void {
    const html = this.pending
    let at = 0
    while (at < html.length) {
      const skip = this.wantsTitled ? skipUntitled : skipAll
      skip.lastIndex = at
      skip.test(html)
      const next = skip.lastIndex > at ? skip.lastIndex : this.readElement(html, at, last)
      if (next === undefined) break
      at = next
    }
    this.pending = html.slice(at)
    // An unfinished element is read again from its start, so a long one waits until it has doubled.
    this.retryAt = this.pending.length > maxHeadingBytes ? this.pending.length * 2 : 0
  }

  /** Returns where the element at `start` ends, or undefined if that has not arrived. */
  private readElement(html: string, start: number, last: boolean): number | undefined {
    if (html.startsWith('<!--', start)) {
      commentEnd.lastIndex = start + 2
      return commentEnd.test(html) ? commentEnd.lastIndex : undefined
    }
    tag.lastIndex = start
    const name = tag.exec(html)?.[1]?.toLowerCase()
    if (!name) return undefined
    const inside = tag.lastIndex
    const opening = html.slice(start, inside)
    const closer = opaque.get(name)
    if (!closer) return this.readTag(name, opening, html, inside, last)
    if (name === 'svg' && opening.endsWith('/>')) return inside
    const close = findClosing(closer, html, inside)
    if (!close) return last && name === 'svg' && this.unclosed++ < maxUnclosed ? inside : undefined
    if (name === 'title')
      this.keep(`<title>${html.slice(inside, Math.min(close.start, inside + maxHeadingBytes))}</title>`)
    if (name === 'script' && close.start > inside) {
      const list = /ld\+json/i.test(opening) ? this.jsonLd : this.scripts
      if (list.length < maxScripts) list.push(html.slice(inside, close.start))
    }
    return close.end
  }

  private readTag(name: string, opening: string, html: string, inside: number, last: boolean): number | undefined {
    if (name === 'meta') {
      const kept = usefulMeta.test(opening) && this.keep(this.inNoscript ? `<noscript>${opening}</noscript>` : opening)
      if (kept && /charset/i.test(opening)) this.charsetTags += opening
    } else if (name === 'link') {
      if (usefulLink.test(opening)) this.keep(opening)
    } else if (name === 'base') this.keep(opening)
    else if (name.endsWith('noscript')) this.inNoscript = name === 'noscript'
    else if (name === 'body' || name === '/head') this.inBody = true
    else if (!this.inNoscript && (name === 'h1' ? this.headings < maxHeadings : this.wantsTitled)) {
      return this.readHeading(name, opening, html.slice(inside, inside + maxHeadingBytes), last) ? inside : undefined
    }
    return inside
  }

  /** Returns false if the heading's end may be yet to come. */
  private readHeading(name: string, opening: string, following: string, last: boolean): boolean {
    const end = following.search(
      name === 'h1' ? /<\/h[1-6]/i : name === 'span' ? /<\/span/i : /<\/?(?:h[1-6]|div|p|ul)\b/i,
    )
    if (end < 0 && following.length < maxHeadingBytes && !last) return false
    if (name === 'h1') this.headings++
    else if (++this.titledElements === maxTitled) this.wantsTitled = false
    if (end < 0) return true
    const element = opening + following.slice(0, end).replace(notWords, '')
    // With one of its own kind open inside it, a single closing tag would leave it around all that is kept later.
    const open = element.match(/<\w+/g)?.filter((start) => start.toLowerCase() === `<${name}`) ?? []
    this.keep(element + `</${name}>`.repeat(open.length))
    return true
  }

  private keep(element: string): boolean {
    const fits = element.length <= maxTagBytes && this.kept.length < maxKeptBytes
    if (fits) this.kept += element
    return fits
  }
}

/** Looking for `</` is far quicker than running the pattern along a script. */
function findClosing(closer: RegExp, html: string, from: number): { start: number; end: number } | undefined {
  for (let start = html.indexOf('</', from); start >= 0; start = html.indexOf('</', start + 2)) {
    closer.lastIndex = start
    if (closer.test(html)) return { start, end: closer.lastIndex }
  }
  return undefined
}
