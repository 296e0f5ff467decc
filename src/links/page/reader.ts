import iconv from 'iconv-lite'
import type { BodyReader } from '../fetch/exchange.js'
import { composeCard, type Draft } from './compose.js'
import { Page } from './page.js'
import { Skimmer } from './skimmer.js'

const sliceBytes = 16 * 1024
// Composing parses all that was kept, so a page cannot ask for it without end.
const maxLooks = 8
const byteOrderMarks = Object.entries({ efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' })
const openGraph = ['og:title', 'og:description', 'og:image"', 'og:site_name']

/** Reads an HTML body until its card is complete. */
export class PageReader implements BodyReader {
  readonly maxBytes = 2 * 1024 * 1024
  bytes = 0
  private readonly skimmer = new Skimmer()
  private start: Buffer | undefined = Buffer.alloc(0)
  private transcoder: ReturnType<typeof iconv.getDecoder> | undefined
  private latest: { page: Page; draft: Draft; size: number } | undefined
  private looks = 0

  constructor(
    private readonly url: URL,
    private charset: string | undefined,
  ) {}

  write(chunk: Buffer): boolean {
    this.bytes += chunk.length
    const bytes = this.asciiCompatible(chunk)
    for (let at = 0; at < bytes.length; at += sliceBytes) {
      this.skimmer.write(bytes.toString('latin1', at, at + sliceBytes))
      if (this.isComplete()) return true
    }
    return false
  }

  /** The page and its card, from all that has arrived. `last` says that no more will. */
  read(last: boolean): { page: Page; draft: Draft } {
    if (this.latest?.draft.complete) return this.latest
    this.skimmer.skim(last)
    return this.look()
  }

  private isComplete(): boolean {
    const { inBody, kept } = this.skimmer
    if (this.looks >= maxLooks || this.latest?.size === this.size()) return false
    if (!inBody && (this.latest || !openGraph.every((name) => kept.includes(name)))) return false
    this.looks++
    const { draft } = this.look()
    if (draft.sureOfTitle) this.skimmer.wantsTitled = false
    return draft.complete || draft.refresh !== undefined
  }

  private size(): number {
    return this.skimmer.kept.length + this.skimmer.jsonLd.length
  }

  private look(): { page: Page; draft: Draft } {
    const size = this.size()
    const page = this.latest?.size === size ? this.latest.page : new Page(this.url, this.skimmer, this.charset)
    this.latest = { page, draft: composeCard(page), size }
    return this.latest
  }

  /** Applies a byte order mark, and turns UTF-16 and ISO-2022-JP, which the skimmer could not read, into UTF-8. */
  private asciiCompatible(chunk: Buffer): Buffer {
    let bytes = chunk
    if (this.start) {
      if (this.start.length > 0) bytes = Buffer.concat([this.start, chunk])
      this.start = bytes.length < 3 ? bytes : undefined
      if (this.start) return Buffer.alloc(0)
      const start = bytes.toString('hex', 0, 3)
      const label = byteOrderMarks.find(([mark]) => start.startsWith(mark))?.[1] ?? this.charset
      if (label && /^(utf-?16|iso-2022-jp)/i.test(label) && iconv.encodingExists(label))
        this.transcoder = iconv.getDecoder(label)
      this.charset = this.transcoder ? 'utf-8' : label
    }
    return this.transcoder ? Buffer.from(this.transcoder.write(bytes)) : bytes
  }
}
