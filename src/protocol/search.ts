import { Type } from '@sinclair/typebox'
import { Id, Input, Nullable, PageLimit } from './common.js'
import { Message } from './messages.js'
import type { RouteTable } from './route.js'

const moment = 'An ISO 8601 time with its offset, or a date, which is read in UTC'

export const searchRoutes = {
  'GET /api/search': {
    summary: "Messages in the caller's rooms that hold every term of `q`, newest first",
    description: 'Reads text, card titles and file names. `q` may be left out where a filter is given.',
    access: 'user',
    query: Type.Partial(
      Input({
        q: Type.String({ maxLength: 500, description: 'Terms separated by spaces. Nothing in them is syntax' }),
        roomId: Id,
        senderId: Id,
        since: Type.String({ maxLength: 40, description: `Sent at or after this. ${moment}` }),
        until: Type.String({ maxLength: 40, description: `Sent up to this; a date includes its day. ${moment}` }),
        hasLink: Type.Boolean(),
        hasFile: Type.Boolean(),
        limit: PageLimit,
        cursor: Type.String({ pattern: '^[0-9]{1,15}$', description: 'The `next` of the page before' }),
      }),
    ),
    reply: Type.Object({
      messages: Type.Array(Message),
      next: Nullable(Type.String({ description: 'The `cursor` of the next page; null when there is no more' })),
    }),
  },
} satisfies RouteTable
