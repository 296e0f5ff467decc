import type { Context } from './context.js'
import { defaultPageSize, readHistory, readLinks, readMessage, readReplies } from './history.js'
import type { Messages } from './index.js'
import { listPins } from './pins.js'
import { listRooms } from './unread.js'

export function handleRoutes(context: Context, messages: Messages): void {
  const { api } = context
  api.handle('GET /api/rooms', async ({ actor }) => ({ rooms: await listRooms(context, actor.id) }))
  api.handle('PUT /api/rooms/:roomId/read', ({ actor, params, body }) =>
    messages.markRead(actor, params.roomId, body.seq),
  )
  api.handle('POST /api/rooms/:roomId/messages', async ({ actor, params, body, reply }) => {
    const { message, created } = await messages.send(actor, params.roomId, body)
    if (!created) reply.code(200)
    return message
  })
  api.handle('GET /api/rooms/:roomId/messages', ({ actor, params, query }) =>
    readHistory(context, actor, params.roomId, query),
  )
  api.handle(
    'GET /api/rooms/:roomId/events',
    ({ actor, params, query: { after = 0, epoch, limit = defaultPageSize } }) =>
      messages.readEvents(actor, params.roomId, { after, epoch, limit }),
  )
  api.handle('GET /api/rooms/:roomId/pins', async ({ actor, params }) => ({
    messages: await listPins(context, actor, params.roomId),
  }))
  api.handle('GET /api/rooms/:roomId/links', async ({ actor, params, query }) => ({
    links: await readLinks(context, actor, params.roomId, query),
  }))

  api.handle('GET /api/messages/:messageId', ({ actor, params }) => readMessage(context, actor, params.messageId))
  api.handle('GET /api/messages/:messageId/replies', async ({ actor, params, query }) => ({
    messages: await readReplies(context, actor, params.messageId, query),
  }))
  api.handle('PATCH /api/messages/:messageId', ({ actor, params, body }) =>
    messages.edit(actor, params.messageId, body),
  )
  api.handle('DELETE /api/messages/:messageId', ({ actor, params }) => messages.delete(actor, params.messageId))
  api.handle('DELETE /api/messages/:messageId/links/:index/preview', ({ actor, params }) =>
    messages.removePreview(actor, params.messageId, Number(params.index)),
  )
  for (const method of ['PUT', 'DELETE'] as const) {
    api.handle(`${method} /api/messages/:messageId/reactions/:emoji`, ({ actor, params }) =>
      messages.setReaction(actor, params.messageId, params.emoji, method === 'PUT'),
    )
    api.handle(`${method} /api/messages/:messageId/pin`, ({ actor, params }) =>
      messages.setPinned(actor, params.messageId, method === 'PUT'),
    )
  }
}
