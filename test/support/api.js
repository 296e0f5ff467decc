import { Agent, request as httpRequest } from 'undici'
import { openSocket } from './socket.js'

export const adminToken = 'admin-token-for-tests'

/**
 * Calls to the server at `url`. `as(token)` gives a caller:
 * - `call(method, path, body, headers)` resolves to `{ status, headers, body }`, whatever the status;
 * - `get`, `post`, `put`, `patch` and `delete` resolve to the body, and throw unless the status is 2xx;
 * - `socket()` opens an authenticated WebSocket.
 */
export function api(url) {
  const dispatcher = new Agent()
  function as(token) {
    async function call(method, path, body, headers) {
      const raw = body === undefined || typeof body === 'string' || body instanceof Uint8Array
      const response = await httpRequest(url + path, {
        method,
        dispatcher,
        body: raw ? body : JSON.stringify(body),
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(!raw && { 'content-type': 'application/json' }),
          ...headers,
        },
      })
      const text = await response.body.text()
      const json = text && response.headers['content-type']?.startsWith('application/json')
      return { status: response.statusCode, headers: response.headers, body: json ? JSON.parse(text) : text }
    }
    const expecting = (method) => async (path, body) => {
      const response = await call(method, path, body)
      if (response.status >= 300)
        throw new Error(`${method} ${path}: ${response.status} ${JSON.stringify(response.body)}`)
      return response.body
    }
    const post = expecting('POST')
    return {
      token,
      call,
      get: expecting('GET'),
      post,
      put: expecting('PUT'),
      patch: expecting('PATCH'),
      delete: expecting('DELETE'),
      socket: () => openSocket(url, { token }),
      /** A private room with these other members. */
      room: (members = [], fields) =>
        post('/api/rooms', { name: 'Room', members: members.map(({ id }) => id), ...fields }),
      send: (room, text, fields) => post(`/api/rooms/${room.id}/messages`, { text, ...fields }),
    }
  }
  const admin = as(adminToken)
  /** A new user, as a caller with `id`, `name` and `kind`. */
  async function user(name, kind = 'person') {
    const made = await admin.post('/api/users', { name, kind })
    return { ...made, ...as(made.token) }
  }
  return { url, as, admin, anonymous: as(), user }
}
