import { isIP } from 'node:net'
import { AppError, quoted } from '../../platform/errors.js'
import { bareHost, notLinkLocal } from '../../platform/outbound/index.js'
import { parseAddress } from '../../platform/outbound/policy.js'
import type { DestinationChange, DestinationKind, DestinationOptions } from '../../protocol/mirror.js'
import type { Credentials } from '../destination.js'
import { signersOf } from '../platforms/webhook.js'

/** What an administrator sets on a destination. */
export type Setup = Credentials & { options: DestinationOptions }

const refusal = (message: string): AppError => new AppError('invalid', message)

/** The value never goes into a message: it holds the token. */
function readUrl(kind: DestinationKind, given: string): URL {
  const url = URL.parse(given.normalize('NFKC').trim())
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') throw refusal('url must be an http or https URL.')
  if (url.username || url.password) throw refusal('url must not hold a user name or password.')
  const host = bareHost(url.hostname)
  const refused = isIP(host) ? notLinkLocal.address(parseAddress(host)) : notLinkLocal.unresolved?.(host)
  if (refused) throw refusal(`url is refused: ${refused}.`)
  url.hash = ''
  if (kind === 'lark-app' && url.pathname.includes('/bot/v2/hook/')) {
    throw refusal("url is a custom bot's, so kind must be lark-webhook.")
  }
  return url
}

function checkOptions(kind: DestinationKind, { secret, options }: Setup): void {
  const { format, keyword, timeZone, appId, recipients, openRoomIds } = options
  if (format === 'text' && kind !== 'dingtalk') throw refusal('format can be text only for a dingtalk destination.')
  // A keyword goes out as it stands.
  if (keyword && /[<>\p{Cc}]/u.test(keyword)) throw refusal('keyword must not hold <, > or a line break.')
  if (kind === 'lark-app' && !(appId && secret)) throw refusal('A lark-app destination needs appId and secret.')
  if (kind !== 'lark-app' && (appId || recipients.length > 0 || openRoomIds.length > 0)) {
    throw refusal('appId, recipients and openRoomIds are for lark-app destinations only.')
  }
  try {
    if (timeZone) Intl.DateTimeFormat('en', { timeZone })
  } catch {
    throw refusal(`timeZone must be a name such as Asia/Shanghai, not ${quoted(timeZone ?? '')}.`)
  }
  try {
    if (kind === 'webhook' && secret) signersOf(secret)
  } catch {
    throw refusal('secret must be base64 after whsec_.')
  }
}

function defaultOptions(kind: DestinationKind, { hostname }: URL): DestinationOptions {
  return {
    language: kind === 'webhook' || /(^|\.)(larksuite\.com|dingtalk\.io)$/.test(hostname) ? 'en' : 'zh',
    timeZone: null,
    keyword: null,
    format: 'card',
    appId: null,
    recipients: [],
    concurrency: 4,
    openRoomIds: [],
  }
}

/** Checks `given` as laid over the `current` setup, if there is one. Pasted values lose their surrounding blanks. */
export function readSetup(
  kind: DestinationKind,
  given: DestinationChange,
  current?: Credentials & DestinationOptions,
): Setup {
  if (current?.url === '' && given.url === undefined) {
    throw refusal(
      'url and secret must be given again: the stored ones were encrypted with another LINKROOM_SECRET_KEY.',
    )
  }
  const url = readUrl(kind, given.url ?? current?.url ?? '')
  const all = { ...defaultOptions(kind, url), ...current, ...given }
  const trimmed = (text: string | null | undefined): string | null => text?.trim() || null
  const { language, format, concurrency, openRoomIds } = all
  const setup: Setup = {
    url: kind === 'lark-app' ? url.origin + url.pathname.replace(/(\/open-apis.*|\/+)$/, '') : url.href,
    secret: trimmed(all.secret),
    options: {
      language,
      format,
      concurrency,
      openRoomIds,
      timeZone: trimmed(all.timeZone),
      keyword: trimmed(all.keyword),
      appId: trimmed(all.appId),
      recipients: all.recipients.map(({ type, id }) => ({ type, id: id.trim() })),
    },
  }
  checkOptions(kind, setup)
  return setup
}
