import { FormData } from 'undici'
import { hashSecret } from '../../platform/ids.js'
import type { Recipient } from '../../protocol/destinations.js'
import type { Adapter, Call, Endpoint, Fault, Job, Pace } from '../adapter.js'
import type { Http, Reply } from '../http.js'
import type { Json } from '../markup.js'
import { createLarkApi, type LarkApi } from './api.js'
import { larkBridge } from './bridge.js'
import { classifyLarkReply, withinNodeLimit } from './replies.js'
import { larkSignIn } from './sign-in.js'
import { larkStyle } from './style.js'

/** Under the limit of 30 KB, since Lark counts a card with its styling, and the request also names the recipients. */
const maxCardBytes = 22_000
const batchSize = 200
/** Up to this many users get a call each, since a batch has no idempotency key and cannot be updated. */
const maxSingleUsers = 10
const batchTypes = ['open_id', 'user_id', 'union_id']

const nameOf = ({ type, id }: Recipient): string => `${type} ${id}`

/** Lark takes five calls a second for one chat, user or card, whichever app makes them. */
const paceOf = ({ origin }: Endpoint, name: string): Pace => ({
  key: `${origin} ${name}`,
  windows: [{ calls: 5, ms: 1_000 }],
})

const dataOf = (reply: Reply | Fault): Record<string, unknown> => Object('json' in reply && reply.json.data)

/** The chat or the message has no threads, but takes an ordinary reply. */
const noThreadCodes = [230071, 230072]
/** The message is recalled, gone, hidden from the bot, about to expire or of a kind that takes no replies. */
const noReplyCodes = [230011, 230019, 230050, 230054, 230110, 230111]

const refusedWith = (reply: Reply | Fault, codes: number[]): boolean =>
  'json' in reply && codes.includes(Number(reply.json.code))

/** Sends a card in the thread of its root, or else as an ordinary reply to it, or else by itself. */
async function post(
  api: LarkApi,
  target: Endpoint,
  job: Job,
  recipient: Recipient,
  card: Json,
): Promise<Reply | Fault> {
  const uuid = `${job.key}-${hashSecret(nameOf(recipient)).slice(0, 16)}`
  const call = (path: string, fields: object): Promise<Reply | Fault> =>
    api(target, path, { body: JSON.stringify({ ...fields, msg_type: 'interactive', content: JSON.stringify(card) }) })
  const rootId = new Map(job.threadRoots).get(recipient.id)
  if (rootId) {
    const path = `/im/v1/messages/${encodeURIComponent(rootId)}/reply`
    let reply = await call(path, { reply_in_thread: true, uuid: `${uuid}-t` })
    if (refusedWith(reply, noThreadCodes)) reply = await call(path, { uuid: `${uuid}-r` })
    if (!refusedWith(reply, noReplyCodes)) return reply
  }
  return call(`/im/v1/messages?receive_id_type=${recipient.type}`, { receive_id: recipient.id, uuid })
}

function single(api: LarkApi, target: Endpoint, job: Job, recipient: Recipient): Call {
  const name = nameOf(recipient)
  return {
    covers: [name],
    pace: paceOf(target, name),
    async send(card) {
      const reply = await post(api, target, job, recipient, card)
      const outcome = classifyLarkReply(reply)
      if (outcome.kind === 'recipient') return { ...outcome, error: `${outcome.error} (${name})` }
      const cardId = dataOf(reply).message_id
      return outcome.kind === 'sent' && typeof cardId === 'string'
        ? { ...outcome, cardId, recipientId: recipient.id }
        : outcome
    },
  }
}

function batch(api: LarkApi, target: Endpoint, type: string, users: Recipient[]): Call {
  return {
    covers: users.map(nameOf),
    async send(card) {
      const body = JSON.stringify({ msg_type: 'interactive', card, [`${type}s`]: users.map(({ id }) => id) })
      const reply = await api(target, '/message/v4/batch_send/', { body })
      const outcome = classifyLarkReply(reply)
      const invalid = dataOf(reply)[`invalid_${type}s`]
      if (outcome.kind !== 'sent' || !Array.isArray(invalid) || invalid.length === 0) return outcome
      return { kind: 'sent', error: `Skipped ${invalid.length} invalid ${type}s: ${invalid.join(', ')}` }
    },
  }
}

function update(api: LarkApi, target: Endpoint, cardId: string): Call {
  return {
    covers: [cardId],
    pace: paceOf(target, cardId),
    async send(card) {
      const body = JSON.stringify({ content: JSON.stringify(card) })
      return classifyLarkReply(
        await api(target, `/im/v1/messages/${encodeURIComponent(cardId)}`, { method: 'PATCH', body }),
      )
    },
  }
}

function sends(api: LarkApi, target: Endpoint, job: Job): Call[] {
  const all = [...new Map((job.recipients ?? target.recipients).map((each) => [nameOf(each), each])).values()]
  if (all.length === 0) return [{ covers: [], send: async () => ({ kind: 'config', error: 'It has no recipients' }) }]
  return [...new Set(all.map(({ type }) => type))].flatMap((type) => {
    const ofType = all.filter((each) => each.type === type)
    const left = ofType.filter((each) => !job.done.has(nameOf(each)))
    if (job.singly || ofType.length <= maxSingleUsers || !batchTypes.includes(type)) {
      return left.map((each) => single(api, target, job, each))
    }
    return Array.from({ length: Math.ceil(left.length / batchSize) }, (_, index) =>
      batch(api, target, type, left.slice(index * batchSize, (index + 1) * batchSize)),
    )
  })
}

export function larkApp(http: Http): Adapter {
  const api = createLarkApi(http)
  return {
    info: {
      kind: 'lark-app',
      name: { en: 'Lark app', zh: '飞书应用' },
      urlPattern: '^open\\.(feishu\\.cn|larksuite\\.com)/?$',
      settings: [
        'appId',
        'secret',
        'listen',
        'signIn',
        'recipients',
        'language',
        'timeZone',
        'concurrency',
        'openRoomIds',
      ],
      mentions: ['all', 'userIds'],
      recipientTypes: { chat_id: '^oc_', open_id: '^ou_', union_id: '^on_', email: '@', user_id: '' },
      hints: {
        url: {
          en: "The API's origin: https://open.feishu.cn or https://open.larksuite.com",
          zh: '开放平台地址：https://open.feishu.cn 或 https://open.larksuite.com',
        },
        recipients: {
          en: 'One a line: chat ids (oc_…), open ids (ou_…), union ids (on_…), user ids or email addresses. Leave it empty to pick a group afterwards.',
          zh: '每行一个：群 ID（oc_…）、Open ID（ou_…）、Union ID（on_…）、用户 ID 或邮箱。可以先留空，稍后再选择群。',
        },
      },
    },
    englishHosts: /(^|\.)larksuite\.com$/,
    check: ({ origin, pathname }) => origin + pathname.replace(/(\/open-apis.*|\/+)$/, ''),
    windows: [
      { calls: 50, ms: 1_000 },
      { calls: 1_000, ms: 60_000 },
    ],
    robot: ({ url, appId }) => `${url} ${appId}`,
    cards: {
      styles: { card: larkStyle },
      updatable: true,
      threads: true,
      fits: (card) => withinNodeLimit(card) && Buffer.byteLength(JSON.stringify(JSON.stringify(card))) <= maxCardBytes,
      async upload(target, { bytes, contentType }) {
        const body = new FormData()
        body.set('image_type', 'message')
        body.set('image', new Blob([bytes], { type: contentType }), 'image')
        const key = dataOf(await api(target, '/im/v1/images', { body })).image_key
        return typeof key === 'string' ? key : undefined
      },
    },
    bridge: larkBridge(http, api),
    signIn: larkSignIn(http, api),
    calls: (target, job) =>
      job.cardIds?.filter((id) => !job.done.has(id)).map((id) => update(api, target, id)) ?? sends(api, target, job),
  }
}
