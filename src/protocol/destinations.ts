import { type Static, Type } from '@sinclair/typebox'
import { Id, Input, Name, Nullable, OneOf, Time, Tree } from './common.js'
import { limits } from './limits.js'
import type { RouteTable } from './route.js'

export const destinationKinds = ['dingtalk', 'dingtalk-app', 'lark-webhook', 'lark-app', 'wecom', 'webhook'] as const
export type DestinationKind = (typeof destinationKinds)[number]
const Kind = OneOf(destinationKinds)

const Language = OneOf(['zh', 'en'], 'Of the cards. By default `en` on larksuite.com and dingtalk.io, else `zh`')
export type Language = Static<typeof Language>

export const Recipient = Input({
  type: OneOf(['chat_id', 'open_id', 'union_id', 'user_id', 'email', 'conversation_id', 'staff_id']),
  id: Id,
})
export type Recipient = Static<typeof Recipient>

const options = {
  language: Language,
  timeZone: Nullable(Type.String({ maxLength: 100, description: "Of the times in digests; by default the server's" })),
  keyword: Nullable(Type.String({ maxLength: 100, description: 'A word that the robot demands in every message' })),
  format: OneOf(['card', 'text'], '`text` is for `dingtalk` and `wecom`'),
  appId: Nullable(Type.String({ maxLength: 200, description: 'Apps only' })),
  listen: Type.Boolean({
    description: 'Apps only: hold a connection to the platform, and put Approve and Reject on pending task cards',
  }),
  signIn: Type.Boolean({ description: "Apps only: let the people of the app's organisation sign in with it" }),
  recipients: Type.Array(Recipient, { maxItems: 5_000, description: 'Apps only' }),
  concurrency: Type.Integer({ minimum: 1, maximum: 20, description: 'How many `recipients` are called at once' }),
  openRoomIds: Type.Array(Id, {
    maxItems: 1_000,
    description: '`lark-app` only: the rooms whose tasks may tell Lark users personally through it',
  }),
}
const DestinationOptions = Type.Object(options)
export type DestinationOptions = Static<typeof DestinationOptions>

const Wording = Type.Object({ en: Type.String(), zh: Type.String() })

export const DestinationKindInfo = Type.Object({
  kind: Kind,
  name: Wording,
  urlPattern: Type.String({ description: "A regular expression for its URLs' host and path, in lower case" }),
  settings: Type.Array(OneOf(['secret', ...(Object.keys(options) as (keyof typeof options)[])])),
  mentions: Type.Array(OneOf(['all', 'mobiles', 'userIds'])),
  makesSecret: Type.Optional(Type.Boolean({ description: 'A destination with no `secret` is given one' })),
  recipientTypes: Type.Optional(
    Type.Record(Type.String(), Type.String(), { description: 'A regular expression for the ids of each type' }),
  ),
  hints: Type.Optional(Type.Record(Type.String(), Wording, { description: 'Help for a form, by setting' })),
})
export type DestinationKindInfo = Static<typeof DestinationKindInfo>

const Url = Type.String({ maxLength: 2_000, description: "The robot's URL or, for an app, the API's origin" })
const Secret = Nullable(Type.String({ maxLength: 500, description: 'The signing secret, or the app secret' }))

const NewDestination = Input({
  name: Name,
  kind: Kind,
  url: Url,
  secret: Type.Optional(Secret),
  ...Type.Partial(DestinationOptions).properties,
})
export type NewDestination = Static<typeof NewDestination>

const DestinationChange = Type.Partial(
  Input({ name: Name, url: Url, secret: Secret, paused: Type.Boolean(), ...options }),
)
export type DestinationChange = Static<typeof DestinationChange>

export const Destination = Type.Object({
  id: Id,
  name: Type.String(),
  kind: Kind,
  origin: Type.String({ description: 'The URL without its path and query, which hold the token' }),
  hasSecret: Type.Boolean(),
  ...options,
  state: OneOf(
    ['ok', 'paused', 'misconfigured', 'throttled', 'retrying', 'backlog'],
    '`paused` is by an administrator, `misconfigured` is paused by a fault, `backlog` is over five minutes behind',
  ),
  paused: Type.Boolean({ description: 'Whether `state` is `paused` or `misconfigured`' }),
  error: Nullable(Type.String({ description: "The platform's code and words, until a call succeeds" })),
  nextAttemptAt: Nullable(Time),
  pending: Type.Integer(),
  failed: Type.Integer(),
  oldestPendingAt: Nullable(Time),
  lastSentAt: Nullable(Time),
  createdAt: Time,
})
export type Destination = Static<typeof Destination>

const SavedDestination = Type.Object({
  ...Destination.properties,
  secret: Type.Optional(Type.String({ description: 'The secret that was made for a webhook. It is shown only here' })),
})
export type SavedDestination = Static<typeof SavedDestination>

export const CardPreview = Type.Object({
  content: Type.Unknown({ description: "The card in the platform's own JSON, or a webhook's body" }),
  shortened: Type.Boolean(),
  tree: Type.Optional(Tree('`content` read back as a post, to draw. Absent for a webhook')),
})
export type CardPreview = Static<typeof CardPreview>

export const destinationRoutes = {
  'GET /api/destination-kinds': {
    summary: 'The kinds of destination, and the settings that each takes',
    access: 'user',
    reply: Type.Object({ kinds: Type.Array(DestinationKindInfo) }),
  },
  'POST /api/destinations': {
    summary: 'Add a robot, a Lark app or a webhook',
    access: 'admin',
    body: NewDestination,
    reply: SavedDestination,
    status: 201,
  },
  'GET /api/destinations': {
    summary: 'The destinations and their health',
    access: 'admin',
    reply: Type.Object({ destinations: Type.Array(Destination) }),
  },
  'GET /api/destinations/:destinationId': { summary: 'One destination', access: 'admin', reply: Destination },
  'PATCH /api/destinations/:destinationId': {
    summary: 'Change, pause or resume a destination',
    description: 'Any change resumes a `misconfigured` destination, starting with the delivery that was refused.',
    access: 'admin',
    body: DestinationChange,
    reply: SavedDestination,
  },
  'DELETE /api/destinations/:destinationId': {
    summary: 'Delete a destination with its mirrors and deliveries',
    access: 'admin',
  },
  'POST /api/destinations/:destinationId/test': {
    summary: 'Send a test card now, and report what the platform said',
    description: "The destination's `state` follows the result, and a success resumes a queue that a fault had held.",
    access: 'admin',
    reply: Type.Object({ ok: Type.Boolean(), error: Nullable(Type.String()) }),
  },
  'POST /api/destinations/:destinationId/preview': {
    summary: 'The card that a destination would get for a message, without sending anything',
    description: 'Give a `messageId`, or `text`, or only a `roomId` for the latest message of that room.',
    access: 'admin',
    audit: false,
    body: Type.Partial(
      Input({
        messageId: Id,
        text: Type.String({ maxLength: limits.textLength }),
        format: OneOf(['chat', 'markdown', 'plain']),
        roomId: Id,
      }),
    ),
    reply: CardPreview,
  },
} satisfies RouteTable
