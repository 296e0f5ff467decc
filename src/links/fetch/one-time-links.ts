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
  o?auth2? authorize authenticate sso saml callback otp invitations? sessions?`)
/** Below these, a path names a subject and not an action. */
const reading = anyOf(
  'wiki docs? documentation blog help guides? articles? tags? topics? questions blob tree packages? reference',
)
const secretKey =
  anyOf(`(?:reset|resetpassword|passwordreset|login|signin|magic|auth|access|id|refresh|confirm|confirmation|verify|verification|activation|unsubscribe|invitation|onetime)(?:token|key)
  (?:reset|login|verify|verification|activation|oob)code  otp  password  samlresponse  unsubscribe`)
const possibleSecretKey = anyOf('[a-z]*token[a-z]* code key t k ticket hash sig signature secret nonce')
const sharingKey = anyOf('xsectoken sharetoken')

const plain = (text: string): string => text.toLowerCase().replace(/\.(php|aspx?|html?|jsp|do|action)$|[-_]/g, '')
const looksRandom = (text: string): boolean =>
  text.length >= 6 && /\d/.test(text) ? !/^[a-z]+(-[a-z]+|-\d{1,4})+$/.test(text) : /^[a-z]{20,}$/i.test(text)

/** Whether a URL plainly signs in, resets, confirms or unsubscribes. */
export function isOneTimeLink(url: URL): boolean {
  const query = url.search ? [...url.searchParams].map(([key, value]) => [plain(key), value] as const) : []
  if (
    query.some(([key, value]) => secretKey.test(key) || (/^(action|do|mode)$/.test(key) && action.test(plain(value))))
  ) {
    return true
  }
  if (url.hostname.startsWith('unsubscribe.')) return true
  const hasSecret = query.some(([key]) => possibleSecretKey.test(key) && !sharingKey.test(key))
  const segments = url.pathname.split('/')
  for (const [index, segment] of segments.entries()) {
    const word = plain(segment)
    if (reading.test(word) && !hasSecret) return false
    if (action.test(word)) return true
    if (possibleAction.test(word) && (hasSecret || segments.slice(index + 1).some(looksRandom))) return true
  }
  return false
}
