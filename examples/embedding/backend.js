// What a host application's backend adds: it prepares users and rooms, and signs tokens.
import { SignJWT } from 'jose'
import { Api } from 'linkroom/client'

const { LINKROOM_URL: url, LINKROOM_ADMIN_TOKEN: token, LINKROOM_JWT_SECRET: secret } = process.env
const linkroom = new Api({ url, token })

/** Keep the id with whatever the room is about. */
export async function createRoom(name) {
  return (await linkroom.request('POST /api/rooms', { body: { name } })).id
}

/** Safe to repeat, and it works before the user has ever opened the chat. */
export async function addToRoom(user, roomId) {
  const { id: userId } = await linkroom.request('PUT /api/users/external/:sub', {
    params: { sub: user.id },
    body: { name: user.name },
  })
  await linkroom.request('PUT /api/rooms/:roomId/members/:userId', { params: { roomId, userId } })
}

/** Give it only to the user who is signed in to the host application. */
export function chatToken(user) {
  return new SignJWT({ name: user.name })
    .setProtectedHeader({ alg: 'HS256' })
    .setSubject(user.id)
    .setIssuedAt()
    .setExpirationTime('10m')
    .sign(new TextEncoder().encode(secret))
}
