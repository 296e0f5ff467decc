import { signal } from '@preact/signals'
import { Api, Client, type ConnectionState, type Me } from '../client/index.js'

/** The page's own folder, so that everything works under a proxy's path prefix too. */
const url = new URL('.', location.href).href

/** REST, with the session cookie if there is one. */
export const api = new Api({ url })

/** `undefined` until the server has said, and `null` when nobody is signed in. */
export const user = signal<Me | null>()
export const connection = signal<ConnectionState>('connecting')

/** The socket, from `startSession` on. */
export let client: Client

/** Who is signed in, for the views that are shown only then. */
export function me(): Me {
  return user.value as Me
}

export function startSession(signedIn: Me): void {
  client = new Client({ url })
  client.on('state', (state) => {
    connection.value = state
    // Only a session that has ended closes it. A fresh page keeps nothing of that user's for the next one.
    if (state === 'closed') location.reload()
  })
  user.value = signedIn
}
