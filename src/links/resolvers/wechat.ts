import type { Page } from '../page/page.js'
import { decodeEntities } from '../page/text.js'
import type { Resolver } from './resolver.js'

const literal = String.raw`("(?:[^"\\\n]|\\.){1,4000}"|'(?:[^'\\\n]|\\.){1,4000}')`
const assignment = (name: string): RegExp =>
  new RegExp(String.raw`${name}\s{0,9}=\s{0,9}(?:(?:""|'')\s?\|\|\s?)?(?:htmlDecode\()?${literal}`)

const title = assignment('msg_title')
const description = assignment('msg_desc')
const cover = assignment('msg_cdn_url')
const account = assignment('var nickname')

function variable(page: Page, pattern: RegExp): string | undefined {
  const text = page
    .inScript(pattern)
    ?.slice(1, -1)
    .replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|(.))/gi, (_, byte?: string, unit?: string, char = '') => {
      const code = byte ?? unit
      return code ? String.fromCharCode(Number.parseInt(code, 16)) : 'nrt'.includes(char) ? ' ' : char
    })
  return text && decodeEntities(text)
}

/** WeChat articles, whose `<title>` is often empty. They are known by their markup, so a copy on any host is read too. */
export const wechat: Resolver = {
  name: 'wechat',
  title: (page) => [...page.texts('#activity-name, .rich_media_title'), variable(page, title)],
  description: (page) => variable(page, description),
  siteName: (page) =>
    page.url.hostname === 'mp.weixin.qq.com' || page.find('#activity-name').length > 0
      ? [variable(page, account), '微信公众平台']
      : undefined,
  image: (page) => variable(page, cover),
}
