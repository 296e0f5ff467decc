import type { Fields } from './compose.js'
import type { Page } from './page.js'
import { fold } from './text.js'
import { titleParts } from './title-parts.js'

const whole = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})[\\s.!?…。！？]*$`, 'i')

const walls = {
  'a bot check': whole(
    'just a moment|one moment,? please|one more step|attention required|please wait|ddos-guard',
    'checking (?:your browser(?: before .*)?|if the site connection is secure)|verifying your (?:browser|connection)',
    '(?:are you|(?:please )?verify(?:ing)?(?: that)? you are|confirm you are) (?:a |not a )?(?:human|robot)|robot (?:check|or human)',
    '(?:human|bot|security) (?:verification|check|checkpoint)(?: required)?|(?:re|h)?captcha(?: challenge)?|pardon our interruption',
    'access (?:to this page has been )?denied|request (?:rejected|blocked|unsuccessful.*)|(?:sorry, )?you have been blocked',
    "making sure you're not a bot|vercel security checkpoint|client challenge",
    '(?:please )?enable (?:javascript|cookies)(?: and cookies)?(?: to (?:continue|proceed|run|use|view).*)?',
    'javascript is (?:disabled|required|not available)|sina visitor system',
    '(?:百度)?(?:安全|人机|滑动|访问|身份)(?:验证|检查)|验证码(?:中间页|拦截)?|验证中心|环境异常|访问(?:受限|异常|被拒绝|过于频繁)|请稍[候后等]|请完成.{0,4}验证',
  ),
  'a consent page': whole(
    'before you continue(?: to \\S+(?: \\S+){0,2})?|bevor sie (?:zu .* weitergehen|fortfahren)|avant de continuer.*',
    'cookie (?:consent|wall)|consent(?: required)?|we value your privacy|your privacy choices',
  ),
  'a sign-in page': whole(
    '(?:please )?(?:sign|log)[ -]?(?:in|on)(?: ?to \\S+(?: \\S+){0,2}| or sign up| required)?|authentication required|sign up or log ?in',
    '(?:请先?|用户|账号|帐号|会员|扫码)?(?:登录|登入|登陆)(?:/注册|页面?)?|统一身份认证.{0,4}|ログイン|로그인|anmelden',
  ),
  'an error page': whole(
    '(?:(?:http )?error:? )?(?:40[0134]|410|429|50[0234])(?: error| \\(.+\\)\\S*|错误)?|error|(?:oops\\W+)?something went wrong',
    '(?:(?:oops|sorry|(?:error )?[45]\\d\\d)\\W+)?(?:not found|(?:this )?(?:page|file|article|site) (?:not found|does not exist|unavailable))',
    '(?:[45]\\d\\d\\W+)?(?:forbidden|unauthorized|bad gateway|too many requests|internal server error|service (?:temporarily )?unavailable)',
    '(?:404\\W*)?(?:(?:.{0,4}[，,！!] ?)?(?:[您你]?所?要?(?:访问|请求|查找|查看|找)的|[该此]|当前)?(?:页面|网页|文章|内容)(?:不存在|未找到|找不到了?|已删除|不见了|已被发布者删除)|找不到(?:页面|网页))|此(?:内容|账号|帐号).{0,16}无法查看|链接已过期|404页面|出错[了啦]|(?:参数|系统)错误',
  ),
}
const gateHost = /^(?:consent|guce|accounts?|passport|login|signin|auth|sso|captcha|wappass)\./
const gatePath = /\/(?:consent|captcha|sorry\/index|authwall|checkpoint|challenge|\w*captcha)(?:[/.]|$)/i
/** The Open Graph types of a work, whose name may be anything. */
const workType = /^(?:article|book|product|video|music)\b/
const manual = /^(?:docs?|developers?|wiki)\.|\/(?:wiki|docs?|item|api|reference|guides?|manual)\//
/** Walls are called these, and so are chapters of manuals. */
const topic = /^(?:error|log ?in|sign[ -]?in|consent|(?:re|h)?captcha|登录|(?:身份|人机)验证|验证码)$/i

/** "Log in to Acme" is a wall. A plain word after the name, other than what one signs in to, makes it a headline. */
const signInHeadline =
  /^(?:[Ss]ign|[Ll]og)[ -]?(?:in|on) ?to \p{Lu}.* (?!(?:continue|account|admin|app|cloud|console|dashboard|online|portal|workspace|now|here)\b)\p{Ll}+$/u

/** The parts of a title that a wall's words could be. A wall adds names to them, and never a phrase. */
function besideNames(title: string): string[] {
  const parts = titleParts(title).map((part) => part.text)
  const [first = '', second = ''] = parts
  const isPhrase = (text: string): boolean => / \p{Ll}+ /u.test(text) && !/not found|error|denied/i.test(text)
  if (parts.length === 2) return [isPhrase(second) ? '' : first, isPhrase(first) ? '' : second]
  return parts.length === 3 && !topic.test(first) && !parts.slice(1).some(isPhrase) ? [first] : []
}

/** What stands in the place of the page that `asked` names, if anything does. */
export function wallOn(asked: URL, page: Page, { title, description, image }: Fields): string | undefined {
  const { url } = page
  if (
    (url.host !== asked.host && gateHost.test(url.host)) ||
    (url.pathname !== asked.pathname && gatePath.test(url.pathname))
  ) {
    return 'a sign-in, consent or bot check'
  }
  if (!title || workType.test(page.meta('og:type') ?? '')) return undefined
  const written = title.source === 'heading' ? (page.texts('title')[0]?.trim().slice(0, 200) ?? '') : ''
  const texts = [title.value, written, ...besideNames(title.value)].filter(
    (text) => text.length <= 100 && !signInHeadline.test(text),
  )
  // An encyclopaedia has pages called "CAPTCHA" and "404", at addresses that say so.
  const isSubject = (text: string): boolean =>
    manual.test(asked.host + asked.pathname) &&
    url.pathname.startsWith(asked.pathname) &&
    ((description !== undefined && topic.test(text)) ||
      [fold(text), fold(encodeURI(text)), text.slice(0, 3)].some((name) => fold(asked.pathname).endsWith(name)))
  const found = Object.entries(walls).find(([, pattern]) =>
    texts.some((text) => pattern.test(text) && !isSubject(text)),
  )
  // Sign-in and error pages share a site's layout and its tags, but a bot check is never dressed for sharing.
  return found?.[0] === 'a bot check' && title.source === 'open-graph' && description && image ? undefined : found?.[0]
}
