import { createHmac } from 'node:crypto'

export const password = 'correct horse 电池'
export const jwtSecret = 'a secret that the host shares'

/** A person who accepted an invitation, as a caller with their account's fields. */
export async function invited(server, username, invitation = {}) {
  const { code } = await server.admin.post('/api/invitations', invitation)
  const account = await server.anonymous.post('/api/register', { code, name: username, username, password })
  return { ...account, ...server.as(account.token) }
}

export function signIn(server, username, given = password, headers = {}, fields = {}) {
  return server.anonymous.call('POST', '/api/session', { username, password: given, ...fields }, headers)
}

/** An HS256 token, good for an hour, made without the library that verifies it. */
export function jwt(claims, { secret = jwtSecret, alg = 'HS256' } = {}) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url')
  const signed = `${encode({ alg, typ: 'JWT' })}.${encode({ exp: Math.floor(Date.now() / 1000) + 3600, ...claims })}`
  return `${signed}.${alg === 'none' ? '' : createHmac('sha256', secret).update(signed).digest('base64url')}`
}

/** A user of the host application, on a server that has `jwtSecret`. */
export async function embedded(server, sub) {
  const user = await server.admin.put(`/api/users/external/${encodeURIComponent(sub)}`, { name: sub })
  return { ...user, ...server.as(jwt({ sub })) }
}

/** The status of a call, then its error message if it has one: `403 You are muted…`. */
export async function outcome(caller, ...request) {
  const { status, body } = await caller.call(...request)
  return status < 300 ? String(status) : `${status} ${body.message}`
}

/** Every item of a paged list. */
export async function everyPage(caller, path, field) {
  const items = []
  for (let after = ''; after !== null; ) {
    const page = await caller.get(`${path}&after=${after}`)
    items.push(...page[field])
    after = page.next
  }
  return items
}
