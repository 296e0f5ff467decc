import { isIPv4 } from 'node:net'
import { parse } from 'tldts'
import { matchEnd } from '../../protocol/code-spans.js'

export const cjk = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Bopomofo}ーｰ]/u

const userInfo = /[\w.~%!$&+=:-]{1,256}@(?=[\w[])/y
const ipv6 = /\[[\da-f:.]{2,45}\]/iy
const port = /:\d+/y
// Letters of any script and dingbats, up to a second scheme, an ellipsis or an emoji.
const hostRun =
  /(?:(?!https?:\/\/|\.\.|\p{Extended_Pictographic}|.?\ufe0f)[\p{L}\p{M}\p{Nd}\u2700-\u27bf_.-]){1,300}/iuy
// Empty, too long, with a mark at either end, false Punycode, or with an underscore in the registered domain.
const badLabel = /(?:^|\.)(?:[._-]|$|[^.]{64}|xn--[^.]*[^\w.-])|[-_](?:\.|$)|_[^.]*(?:\.[^.]*)?$/i
const longestCjkEnding = 6

/** The public suffix of a name under a real top-level domain. */
export function publicSuffix(name: string): string | undefined {
  const { isIcann, publicSuffix: suffix } = parse(name.toLowerCase(), { extractHostname: false })
  return isIcann && suffix ? suffix : undefined
}

export function isHostName(host: string): boolean {
  return /(?:^|\.)\d+$/.test(host) ? isIPv4(host) : host.length <= 253 && !badLabel.test(host)
}

/** Reads the user, host and port that follow a scheme. */
export function readAuthority(text: string, afterScheme: number): { end: number; valid: boolean } | undefined {
  const start = matchEnd(userInfo, text, afterScheme) ?? afterScheme
  const literalEnd = matchEnd(ipv6, text, start)
  if (literalEnd) return { end: readPort(text, literalEnd), valid: true }
  const run = text.slice(start, matchEnd(hostRun, text, start) ?? start)
  const host = withoutProse(run).replace(/[._-]{1,8}$/, '')
  return host ? { end: readPort(text, start + host.length), valid: isHostName(host) } : undefined
}

export function readPort(text: string, hostEnd: number): number {
  return matchEnd(port, text, hostEnd) ?? hostEnd
}

/** Chinese, Japanese or Korean text is part of a host only where a real top-level domain follows it or is it. */
function withoutProse(run: string): string {
  const first = run.search(cjk)
  if (first < 0) return run
  const before = run.slice(0, first).replace(/\.$/, '')
  if (before === 'localhost' || isIPv4(before) || (before.includes('.') && publicSuffix(before))) return before
  let host = before
  for (let dot = run.indexOf('.', first - 1); dot >= 0; dot = run.indexOf('.', dot + 1)) {
    const end = dot + 1 + endingLength(run.slice(dot + 1))
    if (end === dot + 1) continue
    host = run.slice(0, end)
    if (run[end] !== '.') break
  }
  return host
}

/** The length of the top-level domain that `text` starts with, or 0. */
function endingLength(text: string): number {
  const latin = /^[a-z\d-]+/i.exec(text)?.[0]
  if (latin) return publicSuffix(`a.${latin}`) ? latin.length : 0
  const label = text.split('.', 1)[0] as string
  for (let length = Math.min(label.length, longestCjkEnding); length >= 2; length--) {
    if (publicSuffix(`a.${label.slice(0, length)}`)) return length
  }
  return 0
}
