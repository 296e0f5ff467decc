import type { Fields } from './compose.js'
import type { Page } from './page.js'
import { fold } from './text.js'
import { titleParts } from './title-parts.js'

const whole = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})[\\s.!?…。！？]*$`, 'i')

const walls = {
  'a bot check': whole(
    'just a moment|one moment,? please|one more step|attention required|checking your browser.*|please wait|ddos-guard',
    '(?:are you|verify(?:ing)?(?: that)? you are|confirm you are) (?:a |not a )?(?:human|robot)|robot (?:check|or human)',
    '(?:human|bot|security) (?:verification|check|checkpoint)|(?:re|h)?captcha(?: challenge)?|pardon our interruption',
    'access (?:to this page has been )?denied|request (?:rejected|blocked|unsuccessful.*)|you have been blocked',
    "making sure you're not a bot|vercel security checkpoint|client challenge|(?:please )?enable (?:javascript|cookies).*",
    'javascript is (?:disabled|required|not available)|sina visitor system',
    '(?:百度)?(?:安全|人机|滑动|访问|身份)(?:验证|检查)|验证码(?:中间页|拦截)?|验证中心|环境异常|访问(?:受限|异常|被拒绝|过于频繁)|请稍[候后等]|请完成.{0,4}验证',
  ),
  'a consent page': whole(
    'before you continue.*|bevor sie (?:zu .* weitergehen|fortfahren)|avant de continuer.*',
    'cookie (?:consent|wall)|consent(?: required)?|we value your privacy|your privacy choices',
  ),
  'a sign-in page': whole(
    '(?:please )?(?:sign|log)[ -]?(?:in|on)(?: (?:to|with) \\S+(?: \\S+){0,2}| or sign up| required)?|authentication required|sign up or log ?in',
    '(?:请先?|用户|账号|帐号|会员|扫码)?(?:登录|登入|登陆)(?:/注册|页面?)?|统一身份认证.{0,4}|ログイン|로그인|anmelden',
  ),
  'an error page': whole(
    '(?:(?:http )?error:? )?(?:40[0134]|410|429|50[0234])(?: error)?|error|(?:oops\\W+)?something went wrong',
    '(?:(?:oops|sorry|(?:error )?[45]\\d\\d)\\W+)?(?:(?:this )?(?:page|file|article|site) )?(?:not found|does not exist|unavailable)',
    '(?:[45]\\d\\d\\W+)?(?:forbidden|unauthorized|bad gateway|too many requests|internal server error|service (?:temporarily )?unavailable)',
    '(?:404\\W*)?(?:.{0,8}(?:页面|网页|文章|内容)(?:不存在|未找到|找不到了?|已删除|不见了|已被发布者删除)|找不到(?:页面|网页))|此(?:内容|账号|帐号).{0,16}无法查看|链接已过期|出错[了啦]|(?:参数|系统)错误',
  ),
}
const gateHost = /^(?:consent|guce|accounts?|passport|login|signin|auth|sso|captcha|wappass)\./
const gatePath = /\/(?:consent|captcha|sorry\/index|authwall|checkpoint|challenge|\w*captcha)(?:[/.]|$)/i

/** What stands in the place of the page that `asked` names, if anything does. */
export function wallOn(asked: URL, page: Page, { title }: Fields): string | undefined {
  const { url } = page
  if (
    (url.host !== asked.host && gateHost.test(url.host)) ||
    (url.pathname !== asked.pathname && gatePath.test(url.pathname))
  ) {
    return 'a sign-in, consent or bot check'
  }
  if (!title || page.meta('og:type') === 'article') return undefined
  const written = title.source === 'heading' ? (page.texts('title')[0]?.trim().slice(0, 200) ?? '') : ''
  const parts = titleParts(title.value).map((part) => part.text)
  const texts = [title.value, written, ...(parts.length === 2 ? parts : [])].filter((text) => text.length <= 100)
  // An encyclopaedia has pages called "CAPTCHA" and "404", at addresses that say so.
  const isSubject = (text: string): boolean =>
    /\/(wiki|docs?|item)\//.test(asked.pathname) &&
    [fold(text), fold(encodeURI(text)), text.slice(0, 3)].some((name) => fold(asked.pathname).endsWith(name))
  return Object.entries(walls).find(([, pattern]) => texts.some((text) => pattern.test(text) && !isSubject(text)))?.[0]
}
