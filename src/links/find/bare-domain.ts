// Most top-level domains are also file extensions, property names or words, so a real one is not proof of a link.

import { matchEnd } from '../../protocol/code-spans.js'
import { cjk, isHostName, publicSuffix } from './host.js'

const words = (list: string): Set<string> => new Set(list.split(/\s+/))

/** Beside the country codes that no list below holds, these always make a link. */
const certain = words('com net org edu gov mil biz xyz xxx')

/** Country codes that chat uses more often for files and properties. They, and rare endings, need more evidence. */
const fileLike = words('md py sh rs so pm ps mk ml mm tf id sv pf mo gd sc cr bz sb ms cf ac')

/** These make a link unless the name before them reads as code or as the end of a sentence. */
const wordLike = words(`ai am as at be by cc do im in io is it la me my no pl pt re st to us
  aero app art asia blog cafe cat chat cloud club coop design dev digital eco finance fun fyi game games
  google guru icu info ink int jobs land life live lol ltd media mobi moe museum network news ninja one online pro
  pub ren rocks science shop site social software space store studio team tech tools top travel vip wang website wiki
  work works world wtf xin zone amsterdam bayern berlin london nyc paris tokyo москва онлайн рус сайт`)

const notSiteNames = words(`this self that it obj object item items row node el elem element event evt ctx context req
  request res response result err error user users account profile contact customer member author sender person owner
  data config conf settings options opts params args props state form model entity record payload body session client
  server window document console log logger logging process os sys system java math array list str string value rect
  style message msg weights checkpoint best last post order task job file files path index main app test tests util utils script setup build src
  lib makefile requirements logo icon ok okay yes yeah no sure thanks done hi hello sorry well right good fine great
  too now here there today tomorrow me you again please`)

// What stands before a name that is the tail of an address, a path, a variable or a call chain.
const tailOf = /[@/\\$#%&+]/
const mailbox = /[\w.+-]{0,64}@[\w-]/y
const pathStart = /(?::\d+)?\/(?![\w-]+\.(?:md|py|sh|rs|so|zip|id|name|[jt]sx?)(?![\w/]))[\w@~#?%\P{ASCII}]/uy

/** Whether the dotted name between `start` and `end`, which has no scheme, is meant as a link. */
export function isBareDomain(text: string, start: number, end: number): boolean {
  const host = text.slice(start, end)
  if (!standsAlone(text, start) || matchEnd(mailbox, text, end) || !isHostName(host)) return false
  const suffix = publicSuffix(host)
  const labels = host.toLowerCase().split('.')
  const ending = labels.at(-1) as string
  if (!suffix) return false
  if (certain.has(ending) || labels[0] === 'www' || (suffix !== ending && suffix.length < host.length)) return true
  if (matchEnd(pathStart, text, end)) return true
  if (wordLike.has(ending)) return !readsAsCode(host, labels) && text[end] !== '(' && text[end] !== '='
  return ending.startsWith('xn--') || (ending.length === 2 && !fileLike.has(ending))
}

function standsAlone(text: string, start: number): boolean {
  const before = text[start - 1] ?? ' '
  if (before !== '.') return !tailOf.test(before)
  const earlier = text[start - 2] ?? ' '
  return earlier === '.' || cjk.test(earlier)
}

function readsAsCode(host: string, labels: string[]): boolean {
  // `app.example.io` is a site and `req.user.info` is not, so a longer name is judged by its first two labels.
  const [first = '', second = ''] = labels
  const named =
    notSiteNames.has(first) && (labels.length === 2 || notSiteNames.has(second) || /^(this|self)$/.test(first))
  return named || /^[a-z]{2,}[A-Z]|\.[A-Z][a-z]+$/.test(host)
}
