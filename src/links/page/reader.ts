import { TextDecoder } from '@exodus/bytes/encoding.js'
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer'
import { nextTurn, turnIfBusy } from '../../platform/turns.js'
import type { Resolver } from '../resolvers/resolver.js'
import { composeCard, type Draft, missingFrom } from './compose.js'
import { Page } from './page.js'
import { Tree } from './tree.js'

export const maxPageBytes = 2 * 1024 * 1024
/** How far into a page its `<meta charset>` may stand. */
const charsetWindow = 256 * 1024
/** A head longer than this is mostly inline styles and scripts, and need not be read to its end. */
const longHeadBytes = 64 * 1024
const sliceBytes = 8 * 1024
const sniffBytes = 256
const maxTagLength = 4096
/** Checking a card costs about as much as parsing this much, so bytes that have already arrived are not checked more often. */
const checkBytes = 24 * 1024
/** The markup that the built-in resolvers can take a picture from. */
const pictureMarkup = /<meta[^<>]*(?:image|thumbnail)|ld\+json|image_src|msg_cdn_url/i

/** Decodes and parses an HTML body until its card is complete. */
export class PageReader {
  bytes = 0
  tree = new Tree()
  private readonly sniffer: Sniffer
  private decoder: InstanceType<typeof TextDecoder> | undefined
  /** What has been read while the encoding may still change. */
  private readonly start: Buffer[] = []
  private checkedAt = 0
  private lastText = ''
  /** Whether only a picture is missing, and nothing that could give one has arrived since that was checked. */
  private awaitsPicture = false
  /** The text that has been left unparsed meanwhile. */
  private skipped: string[] = []
  private complete: Draft | undefined

  constructor(
    private readonly url: URL,
    charset: string | undefined,
    private readonly custom: Resolver[],
  ) {
    const options = { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8', maxBytes: charsetWindow }
    this.sniffer = new Sniffer(options)
  }

  async read(chunks: AsyncIterable<Buffer>): Promise<void> {
    for await (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += sliceBytes) {
        await this.parse(this.decode(chunk.subarray(at, at + sliceBytes)))
        if (this.tree.full || this.check(at + sliceBytes >= chunk.length)) return
      }
    }
  }

  /** The card from what has arrived. `last` says that no more will. */
  draft(last: boolean): Draft {
    if (last) this.tree.end()
    return this.complete ?? composeCard(new Page(this.url, this.tree, this.custom))
  }

  /** The library's own `DecodeStream` would give no text until the whole of `charsetWindow` had arrived. */
  private decode(slice: Buffer): string {
    const { sniffer, start, bytes } = this
    // Only a byte order mark can overrule the header.
    const undecided = (at: number): boolean => at < (sniffer.resultType < ResultType.XML_ENCODING ? 3 : charsetWindow)
    if (undecided(bytes)) start.push(slice)
    // The sniffer reads all that it is given, and most pages declare their encoding in their first lines.
    for (let at = 0; at < slice.length && undecided(bytes + at); at += sniffBytes)
      sniffer.write(slice.subarray(at, at + sniffBytes))
    this.bytes += slice.length
    const changed = this.decoder?.encoding !== sniffer.encoding.toLowerCase()
    // As in a browser, parsing starts again when a late declaration changes the encoding.
    if (changed && this.decoder) [this.tree, this.skipped, this.awaitsPicture] = [new Tree(), [], false]
    if (changed || !this.decoder) this.decoder = new TextDecoder(sniffer.encoding)
    return this.decoder.decode(changed ? Buffer.concat(start) : slice, { stream: true })
  }

  /** Parses new text, after any that was skipped. */
  private async parse(text: string): Promise<void> {
    const before = this.lastText.slice(-maxTagLength)
    this.lastText = text.length < maxTagLength ? before + text : text
    this.skipped.push(text)
    // The last tag may have only partly arrived.
    this.awaitsPicture &&= !pictureMarkup.test(before.slice(Math.max(0, before.lastIndexOf('<'))) + text)
    if (this.awaitsPicture && this.tree.hasText) return
    for (const each of this.skipped.splice(0)) {
      this.tree.write(each)
      // Pages share the event loop as one user does.
      await (this.bytes > 2 * longHeadBytes ? nextTurn : turnIfBusy)('link previews')
    }
  }

  /** Whether the card is complete. It checks at growing intervals, so that all the checks together cost a small multiple of the last. */
  private check(mayWait: boolean): boolean {
    const { bytes, tree, checkedAt } = this
    if (this.awaitsPicture || (!tree.inBody && bytes < longHeadBytes) || bytes < checkedAt * 2) return false
    if (checkedAt > 0 && !mayWait && bytes < checkedAt + checkBytes) return false
    this.checkedAt = bytes
    const page = new Page(this.url, tree, this.custom)
    const missing = missingFrom(page)
    if (!missing) this.complete = composeCard(page)
    this.awaitsPicture = missing === 'image' && !page.site && !tree.inScript
    return !missing
  }
}
