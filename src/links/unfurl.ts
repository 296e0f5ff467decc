import pAny from 'p-any'
import { limits } from '../protocol/limits.js'
import { type Fetcher, type Head, header, keepCookies, type Visit } from './fetch/index.js'
import { fileCard } from './file-card.js'
import { asNoCard, NoCard } from './no-card.js'
import { composeCard, type Fields } from './page/compose.js'
import { Page } from './page/page.js'
import { PageReader } from './page/reader.js'
import { wallOn } from './page/walls.js'
import { present } from './present.js'
import { discoveredEndpoint, providerEndpoint } from './resolvers/oembed.js'

/** What came of a link. `partial` marks a card that was made before its page had all arrived. */
export type Outcome =
  { fields: Fields; partial?: boolean; failure?: undefined } | { fields?: undefined; failure: NoCard }

const deadlineMs = 10_000
// Shortly before a send stops waiting, and at intervals from then on, a card is made from what has arrived.
const firstLookMs = limits.cardWaitMs - 250
const nextLookMs = 500
const maxOembedBytes = 256 * 1024
const finished = new NoCard('timeout', 'the fetch was stopped')

/** The making of one link's card. */
export class Unfurling {
  /** Never rejects, and settles within ten seconds. */
  readonly outcome: Promise<Outcome>
  readonly visit: Visit
  /** Milliseconds from the start to the last page's headers. */
  headersMs: number | undefined
  private readonly started = performance.now()
  private readonly aborter = new AbortController()
  private reader: PageReader | undefined
  private timer: NodeJS.Timeout
  private settle: (outcome: Outcome) => void = () => {}

  constructor(
    private readonly url: URL,
    private readonly fetcher: Fetcher,
  ) {
    this.visit = { wants: 'page', signal: this.aborter.signal, trail: [] }
    this.outcome = new Promise((resolve) => {
      this.settle = resolve
    })
    this.timer = this.lookIn(firstLookMs)
    this.race().then(
      (fields) => this.finish({ fields: present(fields, url) }),
      (error: unknown) => this.finish({ failure: asNoCard(error) }),
    )
  }

  get bytesRead(): number {
    return this.reader?.bytes ?? 0
  }

  stop(outcome: Outcome = { failure: finished }): void {
    this.finish(outcome)
    this.aborter.abort(finished)
  }

  private finish(outcome: Outcome): void {
    clearTimeout(this.timer)
    this.settle(outcome)
  }

  private lookIn(ms: number): NodeJS.Timeout {
    return setTimeout(() => {
      try {
        this.lookEarly()
      } catch (error) {
        this.stop({ failure: asNoCard(error) })
      }
    }, ms)
  }

  private lookEarly(): void {
    const left = deadlineMs - (performance.now() - this.started)
    const read = this.reader?.read(false)
    const usable = read?.draft.fields.title && !read.draft.refresh && !wallOn(this.url, read.page, read.draft.fields)
    if (usable) this.stop({ fields: present(read.draft.fields, this.url), partial: true })
    else if (left <= 0) this.stop({ failure: new NoCard('timeout', `no card within ${deadlineMs / 1000} s`) })
    else this.timer = this.lookIn(Math.min(left, nextLookMs))
  }

  private async race(): Promise<Fields> {
    const fromPage = this.fromPage()
    const endpoint = providerEndpoint(this.url)
    if (!endpoint) return fromPage
    // A provider's page that fails to render is titled with the provider's name alone, which must not win.
    const fullPage = fromPage.then((fields) => (fields.image ? fields : Promise.reject(finished)))
    try {
      return await pAny([fullPage, this.fromProvider(endpoint)])
    } catch {
      return await fromPage
    } finally {
      this.aborter.abort(finished)
    }
  }

  private async fromProvider(endpoint: URL): Promise<Fields> {
    // The endpoint is told the link, so the rules that keep a link from being fetched hold here too.
    this.fetcher.admit(this.url)
    const page = new Page(this.url, { kept: '', charsetTags: '', jsonLd: [], scripts: [] })
    page.oembed = await this.fetchOembed(endpoint)
    return titled(composeCard(page).fields)
  }

  private async fromPage(): Promise<Fields> {
    let url = this.url
    for (;;) {
      const { head, file } = await this.fetchPage(url)
      if (file) return file
      const { page, draft } = (this.reader as PageReader).read(true)
      if (draft.refresh) {
        await keepCookies(head, this.visit)
        url = draft.refresh
        continue
      }
      const wall = wallOn(this.url, page, draft.fields)
      if (wall) throw new NoCard('wall', `the site showed ${wall}`)
      const endpoint = draft.sureOfTitle && draft.fields.image ? undefined : discoveredEndpoint(page)
      if (endpoint) page.oembed = await this.fetchOembed(endpoint).catch(() => undefined)
      return titled(page.oembed ? composeCard(page).fields : draft.fields)
    }
  }

  private async fetchPage(url: URL): Promise<{ head: Head; file?: Fields }> {
    let answer: { head: Head; file?: Fields } | undefined
    this.reader = undefined
    try {
      await this.fetcher.get(url, this.visit, (head) => {
        this.headersMs = performance.now() - this.started
        const type = header(head, 'content-type')?.toLowerCase() ?? ''
        const mediaType = (type.split(/[;,]/)[0] as string).trim()
        const isPage = /^$|html/.test(mediaType) && !/^attachment/i.test(header(head, 'content-disposition') ?? '')
        answer = { head, file: isPage ? undefined : fileCard(head, mediaType) }
        if (isPage) this.reader = new PageReader(head.url, /charset\s*=\s*["']?([\w:.-]+)/.exec(type)?.[1])
        return this.reader
      })
    } catch (error) {
      // A connection that breaks after the title has still given a card.
      if (this.aborter.signal.aborted || !(this.reader as PageReader | undefined)?.read(true).draft.fields.title)
        throw error
    }
    return answer as { head: Head; file?: Fields }
  }

  private async fetchOembed(endpoint: URL): Promise<Record<string, unknown>> {
    const body = await this.fetcher.bytes(endpoint, 'json', maxOembedBytes, this.aborter.signal)
    return { ...JSON.parse(new TextDecoder().decode(body)) }
  }
}

function titled(fields: Fields): Fields {
  if (!fields.title) throw new NoCard('untitled', 'no resolver found a readable title')
  return fields
}
