import type { Recipient } from '../../protocol/destinations.js'
import type { Adapter, Call, Endpoint } from '../adapter.js'
import type { Http, Reply } from '../http.js'
import type { Json } from '../markup.js'
import { listOf, objectOf, textOf } from '../posts/loose.js'
import { cardIdOf, classifyAppReply, createRobotApi, type RobotApi } from './api.js'
import { templateOf } from './app-card.js'
import { dingtalkBridge } from './bridge.js'
import { dingtalkSignIn } from './sign-in.js'
import { cardStyle } from './style.js'

const maxParamBytes = 15_000

const nameOf = ({ type, id }: Recipient): string => `${type} ${id}`

function send(api: RobotApi, app: Endpoint, recipient: Recipient): Call {
  const group = recipient.type === 'conversation_id' ? recipient.id : undefined
  return {
    covers: [nameOf(recipient)],
    async send(card: Json) {
      const reply = await (group
        ? api(app, '/groupMessages/send', { openConversationId: group, ...templateOf(card) })
        : api(app, '/oToMessages/batchSend', { userIds: [recipient.id], ...templateOf(card) }))
      const outcome = classifyAppReply(reply)
      if (outcome.kind === 'recipient') return { ...outcome, error: `${outcome.error} (${nameOf(recipient)})` }
      if (outcome.kind !== 'sent') return outcome
      const { processQueryKey: key, invalidStaffIdList, flowControlledStaffIdList } = (reply as Reply).json
      if (listOf(invalidStaffIdList).length > 0) return { kind: 'recipient', error: `No such ${nameOf(recipient)}` }
      if (listOf(flowControlledStaffIdList).length > 0) return { kind: 'throttled', error: 'Too many to one person' }
      if (!key) return { kind: 'retry', error: 'The reply held no processQueryKey' }
      return { kind: 'sent', cardId: cardIdOf(textOf(key), group) }
    },
  }
}

function recall(api: RobotApi, app: Endpoint, cardId: string): Call {
  const [key = '', group] = cardId.split(' ')
  return {
    covers: [cardId],
    async send() {
      const reply = await (group
        ? api(app, '/groupMessages/recall', { openConversationId: group, processQueryKeys: [key] })
        : api(app, '/otoMessages/batchRecall', { processQueryKeys: [key] }))
      const why = 'json' in reply && textOf(objectOf(reply.json.failedResult)[key])
      return why ? { kind: 'message', error: `It could not be recalled: ${why}` } : classifyAppReply(reply)
    },
  }
}

export function dingtalkApp(http: Http): Adapter {
  const api = createRobotApi(http)
  return {
    info: {
      kind: 'dingtalk-app',
      name: { en: 'DingTalk app', zh: '钉钉应用' },
      urlPattern: '^api\\.dingtalk\\.(com|io)/?$',
      settings: ['appId', 'secret', 'listen', 'signIn', 'recipients', 'language', 'timeZone', 'concurrency'],
      mentions: [],
      recipientTypes: { conversation_id: '^cid', staff_id: '' },
      hints: {
        url: {
          en: "The API's origin: https://api.dingtalk.com or https://api.dingtalk.io",
          zh: '开放平台地址：https://api.dingtalk.com 或 https://api.dingtalk.io',
        },
        recipients: {
          en: 'One a line: conversation ids (cid…) or staff ids. Leave it empty to pick a group afterwards.',
          zh: '每行一个：群会话 ID（cid…）或员工 ID。可以先留空，稍后再选择群。',
        },
      },
    },
    englishHosts: /(^|\.)dingtalk\.io$/,
    check: ({ origin, pathname }) => origin + pathname.replace(/(\/v1\.0.*|\/+)$/, ''),
    windows: [
      { calls: 20, ms: 1_000 },
      { calls: 300, ms: 60_000 },
    ],
    robot: ({ url, appId }) => `${url} ${appId}`,
    cards: {
      styles: { card: cardStyle },
      recallable: true,
      fits: (card) => Buffer.byteLength(templateOf(card).msgParam) <= maxParamBytes,
    },
    bridge: dingtalkBridge(http, api),
    signIn: dingtalkSignIn(http),
    calls(app, { cardIds, recipients = app.recipients, done }) {
      if (cardIds) return cardIds.filter((id) => !done.has(id)).map((id) => recall(api, app, id))
      const all = new Map(recipients.map((each) => [nameOf(each), each]))
      if (all.size === 0) return [{ covers: [], send: async () => ({ kind: 'config', error: 'It has no recipients' }) }]
      return [...all].flatMap(([name, recipient]) => (done.has(name) ? [] : send(api, app, recipient)))
    },
  }
}
