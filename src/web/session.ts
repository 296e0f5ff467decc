import { signal } from '@preact/signals'
import { Api, Client, type Me } from '../client/index.js'
import { forgetStored } from './stored.js'

/** The page's own folder, so that everything works under a proxy's path prefix too. */
const url = new URL('.', location.href).href

/** REST, with the session cookie if there is one. */
export const api = new Api({ url })

export const user = signal<Me>()
export const offline = signal(false)
/** Why the socket was refused although the session is good, as behind a proxy that hides the page's origin. */
export const socketFault = signal<Error>()
/** Counts the connections made after a lost one. Whatever is not resumed by the SDK is read again when it changes. */
export const reconnects = signal(0)

/** The socket, from `startSession` on. */
export let client: Client

/** Who is signed in, for the views that are shown only then. */
export function me(): Me {
  return user.value as Me
}

export function startSession(signedIn: Me): void {
  client = new Client({ url })
  client.on('state', (state, error) => {
    setOffline(state !== 'connected')
    if (state !== 'closed') return
    // The session has ended. A fresh page keeps nothing of that user's for the next one.
    if (client.user) location.reload()
    else socketFault.value = error
  })
  // A socket takes a while to miss its network, and a server on this machine needs none. So ask.
  addEventListener('offline', () => api.request('GET /health').catch(() => setOffline(!navigator.onLine)))
  addEventListener('online', () => setOffline(client.state !== 'connected'))
  user.value = signedIn
}

function setOffline(now: boolean): void {
  if (offline.value && !now) reconnects.value++
  offline.value = now
}

/** The start of the keys under which this browser keeps what the user has written and not yet sent. */
export function ownKey(name: string): string {
  return `user.${me().id}.${name}`
}

export async function signOut(): Promise<void> {
  await api.request('DELETE /api/session')
  forgetStored(ownKey(''))
  history.replaceState(null, '', url)
  location.reload()
}
