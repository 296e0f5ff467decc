import { randomBytes } from 'node:crypto'
import { download, upload } from '../../files/support.js'

/** Gives `server` a little of everything that members make. `read(other)` gives all that they then see on `other`. */
export async function furnish(server) {
  const [ann, bo] = [await server.user('Ann'), await server.user('小波', 'bot')]
  const room = await ann.room([bo], { name: 'Launch 发布' })
  const first = await ann.send(room, 'Meet in 上海 at nine, @小波', { clientId: 'first' })
  const reply = await bo.send(room, 'It\'s "agreed" \\ 🙂\r\nSee https://example.invalid/plan', { replyToId: first.id })
  await bo.patch(`/api/messages/${reply.id}`, { text: 'Agreed, with 𠮷田 https://example.invalid/plan' })
  await ann.delete(`/api/messages/${(await ann.send(room, 'A slip')).id}`)
  await ann.put(`/api/messages/${reply.id}/reactions/${encodeURIComponent('👍')}`)
  await ann.put(`/api/messages/${first.id}/pin`)
  const file = await upload(ann, '计划.bin', randomBytes(3_000))
  await ann.send(room, 'The last word', { fileIds: [file.id] })
  await bo.send(room, 'Please approve', { task: { type: 'Leave', number: 'L-1' } })

  async function read(other) {
    const seen = []
    for (const { token } of [ann, bo]) {
      const as = other.as(token)
      const { messages, seq } = await as.get(`/api/rooms/${room.id}/messages`)
      const { events } = await as.get(`/api/rooms/${room.id}/events?after=0`)
      const bytes = (await download(other, `/api/files/${file.id}`, as)).bytes.toString('hex')
      seen.push({ bytes, me: await as.get('/api/me'), rooms: await as.get('/api/rooms'), messages, seq, events })
    }
    return seen
  }
  return { ann, bo, room, first, file, read }
}
