// What a host application's front end adds. `token` asks the host's backend, and the SDK calls it again in time.
import { applyEvent, connect } from 'linkroom/client'

export async function openChat({ url, roomId, token, render }) {
  const client = await connect({ url, token })

  async function show() {
    let { messages, seq, epoch } = await client.request('GET /api/rooms/:roomId/messages', { params: { roomId } })
    render(messages)
    function onEvent(event) {
      messages = applyEvent(messages, event)
      render(messages)
    }
    const onEnd = (error) => (error.code === 'cursor_expired' ? show() : client.close())
    await client.subscribe(roomId, onEvent, { after: seq, epoch, onEnd })
  }

  await show()
  return { send: (text) => client.send(roomId, { text }), close: () => client.close() }
}
