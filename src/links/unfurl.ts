import pTimeout from 'p-timeout'
import { type Fetcher, header, keepCookies, maxAgeOf, type Response, type Visit } from './fetch/index.js'
import { fileOrPage } from './files/index.js'
import { asNoCard, NoCard } from './no-card.js'
import type { Fields } from './page/candidates.js'
import { composeCard, type Draft } from './page/compose.js'
import { Page } from './page/page.js'
import { PageReader } from './page/reader.js'
import { isAnubis, wallOn } from './page/walls.js'
import { present } from './present.js'
import { discoveredEndpoint, oembedFacts } from './resolvers/oembed.js'
import type { Resolver } from './resolvers/resolver.js'
import { siteOf } from './sites/index.js'
import { raceSite } from './sites/race.js'
import type { Outcome } from './to-card.js'

export type { Outcome }

const deadlineMs = 10_000
const oembedWaitMs = 1_200
const maxJsonBytes = 512 * 1024
const stopped = new NoCard('timeout', 'the fetch was stopped')

/** The fetching of one link's card. */
export class Unfurling {
  /** Never rejects, and settles within ten seconds. */
  readonly outcome: Promise<Outcome>
  readonly visit: Visit
  /** Milliseconds from the start to the last page's headers. */
  headersMs: number | undefined
  reader: PageReader | undefined
  private maxAge: number | undefined
  /** Whether an API was asked, so that a request may be left to cancel. */
  private raced = false
  private readonly started = performance.now()
  private readonly aborter = new AbortController()
  private settle: (outcome: Outcome) => void = () => {}

  constructor(
    private readonly url: URL,
    private readonly fetcher: Fetcher,
    private readonly custom: Resolver[] = [],
  ) {
    this.visit = { wants: 'page', signal: this.aborter.signal, trail: [] }
    const expire = (): void =>
      this.stop(this.soFar() ?? { failure: new NoCard('timeout', `no card within ${deadlineMs / 1000} s`) })
    const timer = setTimeout(expire, deadlineMs)
    this.outcome = new Promise<Outcome>((resolve) => {
      this.settle = resolve
    }).finally(() => {
      clearTimeout(timer)
      this.reader?.tree.end()
      if (this.raced) this.aborter.abort(stopped)
    })
    this.follow(url)
      .then((fields) => this.settle({ fields: present(fields, url), maxAge: this.maxAge }))
      .catch((error: unknown) => this.settle({ failure: asNoCard(error) }))
  }

  /** The card that the part of the page read so far gives, if any. */
  soFar(): Outcome | undefined {
    try {
      const draft = this.reader?.draft(false)
      return draft && !draft.refresh ? { fields: present(this.checked(draft), this.url), partial: true } : undefined
    } catch {
      return undefined
    }
  }

  stop(outcome: Outcome = { failure: stopped }): void {
    this.settle(outcome)
    this.aborter.abort(stopped)
  }

  /** The card for an address: the link itself, or one that it has led to. */
  private async follow(url: URL): Promise<Fields> {
    const site = siteOf(url)
    if (!site) return this.fromPage(url)
    // Another host may be told of the link, so the rules that keep it from being fetched come first.
    this.fetcher.admit(url)
    return raceSite(site, url, {
      page: (each) => this.fromPage(each),
      json: this.raced ? undefined : (each) => this.json(each),
    })
  }

  private async fromPage(url: URL): Promise<Fields> {
    this.reader = undefined
    const draft = await this.fetcher.getOnce(url, this.visit, (response) => this.read(response))
    if (draft instanceof URL) return this.follow(draft)
    if (!('page' in draft)) return draft
    const agent = this.fetcher.settings.previewUserAgent
    if (isAnubis(draft.page) && !this.visit.headers && agent.includes('Mozilla')) {
      this.visit.headers = {
        'user-agent': agent.replace(/^Mozilla\/5\.0 \(compatible; (.*)\)$|Mozilla\S*/, '$1').trim(),
      }
      return this.fromPage(url)
    }
    if (draft.refresh) return this.follow(draft.refresh)
    const endpoint = draft.sureOfTitle && draft.fields.image ? undefined : discoveredEndpoint(draft.page)
    const answer =
      endpoint && (await pTimeout(this.json(endpoint), { milliseconds: oembedWaitMs }).catch(() => undefined))
    if (!answer) return this.checked(draft)
    const page = new Page(draft.page.url, draft.page.tree, this.custom)
    page.oembed = oembedFacts({ ...answer })
    return this.checked(composeCard(page))
  }

  private async read(response: Response): Promise<Draft | Fields> {
    this.headersMs = performance.now() - this.started
    this.maxAge = maxAgeOf(response)
    const content = await fileOrPage(response, this.fetcher, this.aborter.signal)
    if ('file' in content) return content.file
    const charset = /charset\s*=\s*["']?([\w:.-]+)/i.exec(header(response, 'content-type') ?? '')?.[1]
    const reader = new PageReader(response.url, charset, this.custom)
    this.reader = reader
    await reader.read(content.body).catch((error: unknown) => {
      // A connection that breaks after the title has still given a card.
      if (this.aborter.signal.aborted || !this.soFar()) throw error
    })
    const draft = reader.draft(true)
    if (draft.refresh) await keepCookies(response, this.visit)
    return draft
  }

  private async json(url: URL): Promise<object> {
    this.raced = true
    return JSON.parse(
      new TextDecoder().decode(await this.fetcher.bytes(url, 'json', maxJsonBytes, this.aborter.signal)),
    )
  }

  private checked(draft: Draft): Fields {
    const wall = wallOn(this.url, draft)
    if (wall) throw new NoCard('wall', `the site showed ${wall}`)
    if (!draft.fields.title) throw new NoCard('untitled', 'no resolver found a readable title')
    return draft.fields
  }
}
