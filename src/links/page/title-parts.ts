import { cjk } from '../find/host.js'

export interface Part {
  text: string
  start: number
  end: number
  /** The separator before it, as written. */
  after: string
}

// Chinese titles put no spaces around a separator, so a dash or an underscore beside CJK text is one too.
const tight = String.raw`\s?(?:(?<!_)_(?!_)|--?|——|－)\s?`
const separator = new RegExp(
  String.raw`\s?[|｜丨]\s?|\s(?:[-–—·•»«✩ǀ/:_~>]|--|::|——)\s|${tight}(?=${cjk.source}|[《【])|(?<=${cjk.source}|[？！”》）】])${tight}`,
  'gu',
)
const placeholder =
  /^(home|home ?page|index|welcome|untitled( document| page)?|document|loading|redirecting|react app|null|undefined|首页|首頁|主页|无标题(文档)?|加载中|(文章|新闻|资讯)?(详情|正文)页?|微信公众平台)[.…!]*$/i

/** The last word of many a site's name. */
export const siteWord =
  /(?:[网網]|[日晚早时時商]\s?[报報]|网站|在线|论坛|論壇|社区|博客|\.(?:com|net|org|[a-z]{2})(?<!\.(?:js|ts|py|md|sh|rs|go))|\b(?:News|Blog|Times|Forums?|Daily|Journal|Magazine|Wikipedia))$/i

/** A title's stretches between separators. */
export function titleParts(title: string): Part[] {
  const parts: Part[] = []
  let start = 0
  let after = ''
  const add = (end: number): void => {
    if (end > start) parts.push({ text: title.slice(start, end), start, end, after })
  }
  // `matchAll` would copy the pattern at each call.
  for (let match = separator.exec(title); match; match = separator.exec(title)) {
    add(match.index)
    start = match.index + match[0].length
    after = match[0]
  }
  add(title.length)
  return parts
}

/** A title that says nothing about its page. */
export function isPlaceholder(title: string): boolean {
  return placeholder.test(title) || /^https?:\/\/\S+$/.test(title)
}

/** How much a text says: a CJK character counts for two and a half letters. */
export function weight(text: string): number {
  return text.length + 1.5 * (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0)
}

/** Short, capitalised and not a sentence. */
export function looksLikeName(text: string): boolean {
  const words = text.split(' ')
  const isSmall = (word: string): boolean => /^\p{Ll}+$/u.test(word) && !/^(of|the|and|de|la|für|und)$/.test(word)
  if (weight(text) > 36 || words.length > 5 || /[?!,？！，。：“]|\d{4}/.test(text)) return false
  if (!/\p{L}/u.test(text)) return false
  return words.length === 1 || !words.some(isSmall)
}
