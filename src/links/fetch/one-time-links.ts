// A fetch can use up a link that signs someone in, resets a password or unsubscribes them.

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().replace(/\s+/g, '|')})$`)

/** Path segments and `action` values, less their punctuation, that say what the link does. */
const action =
  anyOf(`(?:user|account|wp|auto|email|sso)?(?:log|sign)(?:in|on|out)  (?:email|list|oneclick)?unsub(?:scribe)?(?:all|me)?
  optout  magic(?:link|login)s?  (?:reset|forgot|set|change|recover)(?:password|passwd|pwd|pass)  (?:password|pwd)resets?
  (?:verify|confirm|activate)(?:email|account|subscription)  (?:email|account)(?:verif|confirm|activat)[a-z]*  accept(?:invite|invitation)`)
/** These are everyday words too. They count only in a link that also carries a secret. */
const possibleAction =
  anyOf(`reset password recover(?:y)? verify verification confirm(?:ation)? activate activation magic
  o?auth2? authorize authenticate sso saml callback otp invit(?:e|ations?) subscriptions? login signin`)
/** A host's first label or a path's segment that marks something to read: near it, words name a subject. */
const reading =
  anyOf(`wiki docs? documentation developers? learn support help blog guides? articles? news posts? videos? products?
  search tags? topics? questions comments packages? reference github gitee blob tree issues pull commits? releases 20\\d\\d`)
const secretKey =
  anyOf(`(?:reset|resetpassword|passwordreset|login|signin|magic|auth|access|id|refresh|confirm|confirmation|verify|verification|activation|unsubscribe|invitation|onetime)(?:token|key)
  (?:reset|login|verify|verification|activation|oob)code  otp  password  samlresponse`)
const possibleSecretKey = anyOf('[a-z]*token[a-z]* code key t k ticket hash sig signature secret nonce')
const sharingKey = anyOf('xsectoken sharetoken')

const plain = (text: string): string => text.toLowerCase().replace(/\.(php|aspx?|html?|jsp|do|action)$|[-_]/g, '')
/** Not words joined by hyphens, and not a version. */
const looksRandom = (text: string): boolean =>
  text.length >= 6 && /\d/.test(text)
    ? !/^(?:[a-z]+|\d{1,4})(?:-(?:[a-z]+|\d{1,4}))+$|^v?\d+(?:\.\d+)+$/.test(text)
    : /^[a-z]{20,}$/i.test(text)
const looksLikeToken = (text: string): boolean => !/\.html?$/.test(text) && text.length >= 12 && looksRandom(text)

/** Whether a URL plainly signs in, resets, confirms or unsubscribes. */
export function isOneTimeLink(url: URL): boolean {
  const query = url.search ? [...url.searchParams].map(([key, value]) => [plain(key), value] as const) : []
  const says = ([key, value]: (typeof query)[number]): boolean =>
    (value !== '' && secretKey.test(key)) ||
    key === 'unsubscribe' ||
    (/^(action|do|mode)$/.test(key) && action.test(plain(value)))
  if (query.some(says) || url.hostname.startsWith('unsubscribe.')) return true
  const hasSecret = query.some(([key]) => possibleSecretKey.test(key) && !sharingKey.test(key))
  const segments = url.pathname.split('/').map((segment) => segment.replace(/;.*/, ''))
  const isReading = [url.hostname.split('.', 1)[0] as string, ...segments].some((name) => reading.test(plain(name)))
  return segments.some((segment, index) => {
    const name = plain(segment)
    const words = segment.toLowerCase().split(/[-_.]/, 4)
    const rest = segments.slice(index + 1)
    if (words.includes('unsubscribe') && words.length < 4 && (query.length > 0 || rest.some(Boolean))) return true
    if (hasSecret && words.length < 4 && [name, ...words].some((word) => possibleAction.test(word))) return true
    if (action.test(name) && (!isReading || hasSecret)) return true
    if (!action.test(name) && !possibleAction.test(name)) return false
    return isReading ? looksLikeToken(rest[0] ?? '') : rest.some(looksRandom)
  })
}
