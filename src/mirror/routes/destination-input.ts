import { isIP } from 'node:net'
import type { Adapter } from '../../chat-platforms/adapter.js'
import type { Adapters } from '../../chat-platforms/index.js'
import { AppError } from '../../platform/errors.js'
import { bareHost, notLinkLocal } from '../../platform/outbound/index.js'
import { parseAddress } from '../../platform/outbound/policy.js'
import type { DestinationChange, DestinationKind, DestinationOptions } from '../../protocol/destinations.js'
import { normalize } from '../../protocol/text.js'
import type { Credentials } from '../destination.js'

/** What an administrator sets on a destination. `madeSecret` is set where the secret is new and not theirs. */
export type Setup = Credentials & { options: DestinationOptions; madeSecret?: string }

/** The value never goes into a message: it holds the token. */
function readUrl(given: string): URL {
  const url = URL.parse(normalize(given).trim())
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') throw new AppError('bad_destination_url')
  if (url.username || url.password) throw new AppError('url_with_credentials')
  const host = bareHost(url.hostname)
  const cause = isIP(host) ? notLinkLocal.address(parseAddress(host)) : notLinkLocal.unresolved?.(host)
  if (cause) throw new AppError('url_refused', { cause })
  url.hash = ''
  return url
}

/** Refuses a URL that is recognisably another kind's. One that no kind recognises may be a relay. */
function checkKind(adapters: Adapters, given: DestinationKind, { host, pathname }: URL): void {
  const address = (host + pathname).toLowerCase()
  const fitting = Object.values(adapters).filter(({ info }) => info.urlPattern && address.match(info.urlPattern))
  if (!fitting[0] || fitting.includes(adapters[given])) return
  const { kind, name } = fitting[0].info
  throw new AppError('url_of_other_kind', { kind, given, ...name })
}

function checkOptions({ info: { kind, settings, recipientTypes = {} } }: Adapter, { secret, options }: Setup): void {
  const { format, keyword, timeZone, appId, listen, signIn, recipients, openRoomIds } = options
  const given = {
    secret,
    format: format === 'text',
    appId,
    listen,
    signIn,
    recipients: recipients[0],
    openRoomIds: openRoomIds[0],
  }
  const setting = (Object.keys(given) as (keyof typeof given)[]).find((name) => given[name] && !settings.includes(name))
  if (setting) throw new AppError('setting_not_supported', { kind, field: setting })
  const stray = recipients.find(({ type }) => !(type in recipientTypes))
  if (stray) throw new AppError('recipient_not_supported', { kind, type: stray.type })
  // A keyword goes out as it stands.
  if (keyword && /[<>\p{Cc}]/u.test(keyword)) throw new AppError('bad_keyword')
  if (settings.includes('appId') && !(appId && secret)) throw new AppError('app_credentials_required', { kind })
  try {
    if (timeZone) Intl.DateTimeFormat('en', { timeZone })
  } catch {
    throw new AppError('bad_time_zone', { given: timeZone ?? '' })
  }
}

function defaultOptions({ cards, englishHosts }: Adapter, { hostname }: URL): DestinationOptions {
  return {
    language: !cards || englishHosts?.test(hostname) ? 'en' : 'zh',
    timeZone: null,
    keyword: null,
    format: 'card',
    appId: null,
    listen: false,
    signIn: false,
    recipients: [],
    concurrency: 4,
    openRoomIds: [],
  }
}

/** Checks `given` as laid over the `current` setup, if there is one. Pasted values lose their surrounding blanks. */
export function readSetup(
  adapters: Adapters,
  kind: DestinationKind,
  given: DestinationChange,
  current?: Credentials & DestinationOptions,
): Setup {
  if (current?.url === '' && given.url === undefined) throw new AppError('credentials_unreadable')
  const url = readUrl(given.url ?? current?.url ?? '')
  if (given.url !== undefined) checkKind(adapters, kind, url)
  const adapter = adapters[kind]
  const all = { ...defaultOptions(adapter, url), ...current, ...given }
  const trimmed = (text: string | null | undefined): string | null => text?.trim() || null
  const { language, format, listen, signIn, concurrency, openRoomIds } = all
  const madeSecret = !trimmed(all.secret) && (!current || 'secret' in given) ? adapter.newSecret?.() : undefined
  const setup: Setup = {
    url: adapter.check?.(url, trimmed(all.secret)) ?? url.href,
    secret: madeSecret ?? trimmed(all.secret),
    madeSecret,
    options: {
      language,
      format,
      listen,
      signIn,
      concurrency,
      openRoomIds,
      timeZone: trimmed(all.timeZone),
      keyword: trimmed(all.keyword),
      appId: trimmed(all.appId),
      recipients: all.recipients.map(({ type, id }) => ({ type, id: id.trim() })),
    },
  }
  checkOptions(adapter, setup)
  return setup
}
