import type { DestinationKind, Recipient } from '../../client/index.js'

/** The kind of destination that a URL is for. Paths decide before hosts: private deployments and relays keep them. */
export function guessKind(url: string): DestinationKind | undefined {
  const [, host = '', path] = url.toLowerCase().match(/^\s*https?:\/\/([^/?#\s]+)([^?#\s]*)/) ?? []
  if (path === undefined) return undefined
  if (/\/robot\/send\/?$/.test(path)) return 'dingtalk'
  if (path.includes('/bot/v2/hook/')) return 'lark-webhook'
  return /^open\.(feishu\.cn|larksuite\.com)$/.test(host) && path.length <= 1 ? 'lark-app' : 'webhook'
}

/** The phrases of a list that is parted by new lines or by commas or semicolons of either width. */
export function phrases(text: string): string[] {
  return [...new Set(text.split(/[\r\n,，、;；]/).map((each) => each.trim()))].filter(Boolean)
}

/** The items of a list of ids, which spaces part too. Full-width letters and digits become plain ones. */
export function identifiers(text: string): string[] {
  return phrases(text.normalize('NFKC').replace(/\s/g, ','))
}

/** Phone numbers, without the spaces that people put inside them. */
export function phoneNumbers(text: string): string[] {
  return phrases(text.normalize('NFKC').replace(/[ \t]/g, ''))
}

const typesByPrefix: Record<string, Recipient['type']> = { oc_: 'chat_id', ou_: 'open_id', on_: 'union_id' }

/** Lark's ids tell their type. One that was `known` keeps the type that it was given. */
export function recipientsOf(text: string, known: Recipient[] = []): Recipient[] {
  const types = new Map(known.map(({ id, type }) => [id, type]))
  return identifiers(text).map((id) => ({
    id,
    type: types.get(id) ?? (id.includes('@') ? 'email' : (typesByPrefix[id.slice(0, 3)] ?? 'user_id')),
  }))
}
