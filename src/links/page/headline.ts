// A page's title is often its headline joined to a section and the site's name. A wrong cut misleads more than a long
// title does, so a title is cut only on evidence, and is otherwise left whole.
import { cjk } from '../find/host.js'
import { fold } from './text.js'

export interface Evidence {
  /** Whether the page or its address gives this as the site's name. */
  isSiteName(text: string): boolean
  /** What the page's headings and other titles say. */
  headlines(): string[]
}

export interface Split {
  headline: string
  siteName?: string
  /** False while a heading further down the page could still change the answer. */
  sure: boolean
}

interface Part {
  text: string
  start: number
  end: number
  /** The separator before it. */
  after: string
}

// Chinese titles put no spaces around a separator, so there a hyphen or an underscore beside CJK text is one too.
const separator = new RegExp(
  String.raw`\s*[|｜丨]\s*|\s(?:[-–—·•»«✩ǀ/:_~>]|--|::|——)\s|\s?(?:_|--?|——|－)\s?(?=${cjk.source})|(?<=${cjk.source}|[？！”》）】])\s?(?:_|--?|——|－)\s?`,
  'gu',
)
const placeholder =
  /^(home|home ?page|index|welcome|untitled( document| page)?|document|loading|react app|null|undefined|首页|首頁|主页|无标题(文档)?|加载中|(文章|新闻|资讯)?(详情|正文)页?|微信公众平台)\W*$/i

/** A title that says nothing about its page. */
export function isPlaceholder(title: string): boolean {
  return placeholder.test(title) || /\{\{.*\}\}|^https?:\/\/\S+$/.test(title)
}

export function titleParts(title: string): Part[] {
  const parts: Part[] = []
  let start = 0
  let after = ''
  const add = (end: number): void => {
    if (end > start) parts.push({ text: title.slice(start, end), start, end, after })
  }
  for (const match of title.matchAll(separator)) {
    add(match.index)
    start = match.index + match[0].length
    after = match[0].trim()
  }
  add(title.length)
  return parts
}

/** A CJK character says about as much as two or three letters. */
export function weight(text: string): number {
  return text.length + 1.5 * (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0)
}

/** Short, capitalised and not a sentence. */
export function looksLikeName(text: string): boolean {
  const words = text.split(' ')
  const small = words.filter((word) => /^\p{Ll}+$/u.test(word) && !/^(of|the|and|de|la|für|und)$/.test(word))
  return (
    weight(text) <= 36 &&
    words.length <= 5 &&
    (small.length === 0 || words.length === 1) &&
    !/[?!,？！，。：“]|\d{4}/.test(text)
  )
}

/** `branded` says that titles from this source usually carry the site's name, as `<title>` does. */
export function splitTitle(title: string, branded: boolean, evidence: Evidence): Split {
  const parts = titleParts(title)
  const first = parts[0]
  const last = parts.at(-1)
  if (!first || !last || first === last) return { headline: title, sure: true }
  const site = parts.findLast((part) => part !== first && evidence.isSiteName(part.text))
  const tailName = site?.text ?? parts.findLast((part) => part !== first && isCredit(part))?.text

  if (site && parts[1] === site && !evidence.isSiteName(first.text)) {
    return { headline: first.text, siteName: site.text, sure: true }
  }
  const stated = statedRun(title, parts, evidence)
  if (stated) {
    const siteName = stated.end < last.end ? tailName : stated.start > 0 && isCredit(first) ? first.text : undefined
    return {
      headline: title.slice(stated.start, stated.end),
      siteName: stated.end < last.end && siteName && !title.slice(stated.end).includes(siteName) ? undefined : siteName,
      sure: true,
    }
  }
  if (evidence.isSiteName(first.text)) return { headline: title, siteName: first.text, sure: false }
  if (!site && !(branded || last.after === '_')) return { headline: title, sure: false }

  // The headline ends where the separator that sets off the site's name first appears.
  const mark = (site ?? last).after
  const cut = parts.findIndex((part) => part.after === mark)
  const headline = title.slice(0, parts[cut - 1]?.end)
  const rest = parts.slice(cut)
  const plain =
    (site !== undefined && rest.length === 1) ||
    (rest.every((part) => part === site || looksLikeName(part.text)) &&
      rest.every(
        (part) => part === site || weight(part.text) < weight(headline) || (rest.length === 1 && /[|｜_]/.test(mark)),
      ))
  if (plain && tailName) return { headline, siteName: tailName, sure: false }
  return { headline: title, siteName: site?.text, sure: false }
}

function isCredit({ text }: Part): boolean {
  return (
    looksLikeName(text) &&
    !isPlaceholder(text) &&
    !/^(powered by|(page|part|chapter|episode)\W+\d|第.{1,4}[页章集期]|\d+$)/i.test(text)
  )
}

/** The longest run of a title's parts that a heading repeats, unless that is the site's name in a masthead. */
function statedRun(title: string, parts: Part[], evidence: Evidence): { start: number; end: number } | undefined {
  const stated = new Set(
    evidence
      .headlines()
      .filter((text) => !evidence.isSiteName(text))
      .map(fold),
  )
  const heaviest = Math.max(...parts.map((part) => weight(part.text)))
  let best: { start: number; end: number } | undefined
  for (const [index, { start }] of parts.slice(0, 4).entries()) {
    for (const { end } of parts.slice(index, index + 6)) {
      const text = title.slice(start, end)
      const credible =
        weight(text) >= heaviest ||
        (index === 0 && !looksLikeName(parts.find((part) => weight(part.text) === heaviest)?.text ?? '')
          ? weight(text) * 2 >= heaviest
          : index === 0)
      if (credible && stated.has(fold(text)) && (!best || end - start > best.end - best.start)) best = { start, end }
    }
  }
  return best
}
