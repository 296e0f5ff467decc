import { createHmac } from 'node:crypto'
import { newId } from '../../platform/ids.js'
import { styles } from '../styles.js'
import type { Json } from '../template/values.js'
import { type Adapter, codeTable, oneCall } from './adapter.js'
import { type Http, judge } from './http.js'

const maxBytes = 20_000
const blockMs = 10 * 60_000

const codes = codeTable({
  retry: [-1],
  throttled: [410100, 130101, 660026],
  config: [310000, 400101, 300005, 300001, 400102, 400106, 400013],
  message: [40035, 43004, 400105, 430101, 430102, 430103, 430104, 460101],
})

export function dingtalkSignature(secret: string, ms: number): string {
  return createHmac('sha256', secret).update(`${ms}\n${secret}`).digest('base64')
}

const bodyOf = (content: Json, key: string): string => JSON.stringify({ ...(content as object), msgUuid: key })

export function dingtalk(http: Http): Adapter {
  const someKey = newId()
  return {
    windows: [{ calls: 20, ms: 60_000 }],
    robot({ url }) {
      const { origin, pathname, searchParams } = new URL(url)
      return `${origin} ${searchParams.get('access_token') ?? pathname}`
    },
    cards: {
      style: ({ format }) => (format === 'text' ? styles.dingtalkText : styles.dingtalk),
      fits: (content) => Buffer.byteLength(bodyOf(content, someKey)) <= maxBytes,
    },
    calls: (target, job) =>
      oneCall(job, async (content) => {
        const url = new URL(target.url)
        if (target.secret) {
          const now = Date.now()
          url.searchParams.set('timestamp', String(now))
          url.searchParams.set('sign', dingtalkSignature(target.secret, now))
        }
        const reply = await http(url, { body: bodyOf(content, job.key) })
        if ('kind' in reply) return reply
        return judge(reply, ['errcode', 'errmsg'], (code) => {
          const kind = codes.get(code)
          return kind && { kind, waitMs: blockMs }
        })
      }),
  }
}
