// Most top-level domains are also file extensions, property names or words, so a real one is not proof of a link.

import { matchEnd } from '../../protocol/code-spans.js'
import { cjk, isHostName, publicSuffix } from './host.js'

const words = (list: string): Set<string> => new Set(list.split(/\s+/))

/** Beside the country codes that no list below holds, these always make a link. */
const certain = words('com net org edu gov mil biz xyz xxx')

/**
 * Country codes that are also file extensions. `parser.cc` has the shape of a host, so the ending decides: like a rare
 * one, it makes a link only with `www.` or a path, or under a suffix such as `.com.pt`.
 */
const extensions = words('md py sh rs so pm ps mk ml mm tf sv pf mo gd sc cr bz sb ms cf ac cc pt pl am')

/** Well-known sites under those endings. Nothing in their shape tells them from `redis.so` or `build.sh`. */
const knownSite =
  /(?:^|\.)(?:(?:notion|tally|circle|super)\.so|(?:bun|brew|astral|esm)\.sh|(?:docs|rustup)\.rs|obsidian\.md|(?:allegro|olx|onet)\.pl|sapo\.pt|(?:arduino|perma)\.cc)$/i

/** Endings that are also the names of properties, as in `user.id`. They need a name that is no identifier. */
const properties = words('id info int jobs media network online pub site store team tools top website work works zone')

/** Endings that mostly name sites. With the other country codes, they make a link unless it is written as code. */
const siteEndings = words(`aero app art asia blog cafe cat chat cloud club coop design dev digital eco finance fun fyi
  game games google guru icu ink land life live lol ltd mobi moe museum news ninja one pro ren rocks science shop social
  software space studio tech travel vip wang wiki world wtf xin amsterdam bayern berlin london nyc paris tokyo
  москва онлайн рус сайт`)

/** A missing space after a full stop, as in `ok.it works`: an interjection, then a word that opens a sentence. */
const runOnSentence =
  /^(?:ok(?:ay)?|yes|yeah|no|sure|thanks|done|hi|hello|sorry|well|right|good|fine|great|too|now|t?here|today|again|please)\.(?:a[st]|b[ey]|do|i[mnst]|m[ey]|no|to|us)$/i

/** `ASP.NET` and `System.IO`. A host that is typed in capitals has them throughout, and seldom so short a name. */
const frameworkName = /^(?:[A-Z][a-z]\w*|[A-Z]{2,3})\.(?:NET|IO)$|^System\./

// What stands before a name that is the tail of an address, a path, a variable or a call chain.
const tailOf = /[@/\\$#%&+]/
const mailbox = /[\w.+-]{0,64}@[\w-]/y
const pathStart = /(?::\d+)?\/(?![\w-]+\.(?:md|py|sh|rs|so|zip|id|name|[jt]sx?)(?![\w/]))[\w@~#?%\P{ASCII}]/uy

/** Whether the dotted name between `start` and `end`, which has no scheme, is meant as a link. */
export function isBareDomain(text: string, start: number, end: number): boolean {
  const host = text.slice(start, end)
  if (!standsAlone(text, start) || matchEnd(mailbox, text, end) || !isHostName(host)) return false
  const suffix = publicSuffix(host)
  const ending = host.slice(host.lastIndexOf('.') + 1).toLowerCase()
  if (!suffix || (frameworkName.test(host) && !matchEnd(pathStart, text, end))) return false
  if (certain.has(ending) || /^www\./i.test(host) || (suffix !== ending && suffix.length < host.length)) return true
  if (matchEnd(pathStart, text, end)) return true
  if (readsAsCode(host, text[end]) || runOnSentence.test(host)) return false
  if (extensions.has(ending)) return knownSite.test(host)
  if (properties.has(ending)) return host.includes('-') || /^\d/.test(host)
  return siteEndings.has(ending) || ending.startsWith('xn--') || ending.length === 2
}

function standsAlone(text: string, start: number): boolean {
  const before = text[start - 1] ?? ' '
  if (before !== '.') return !tailOf.test(before)
  const earlier = text[start - 2] ?? ' '
  return earlier === '.' || cjk.test(earlier)
}

/** A call, an assignment, a member of `this`, camel case, a package name written backwards, or a build's template. */
function readsAsCode(host: string, next = ' '): boolean {
  return (
    '(='.includes(next) ||
    /^(this|self|javax?|com|org)\.|^[a-z]{2,}[A-Z]|\.[A-Z][a-z]+$|\.(h|txt|cmake|pc)\.in$|^[A-Z][a-z]+file\.|file\.in$|^[A-Z]{5,}\.in$/.test(
      host,
    )
  )
}
