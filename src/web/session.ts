import { signal } from '@preact/signals'
import { Api, Client, type Me } from '../client/index.js'
import { forgetStored } from './stored.js'

/** The page's own folder, so that everything works under a proxy's path prefix too. */
const url = new URL('.', location.href).href

/** REST, with the session cookie if there is one. */
export const api = new Api({ url })

export const user = signal<Me>()
export const offline = signal(false)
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
  client.on('state', (state) => {
    if (state === 'connected' && offline.value) reconnects.value++
    offline.value = state !== 'connected'
    // Only a session that has ended closes it. A fresh page keeps nothing of that user's for the next one.
    if (state === 'closed') location.reload()
  })
  user.value = signedIn
}

/** The start of the keys under which this browser keeps what the user has written and not yet sent. */
export function ownKey(name: string): string {
  return `user.${me().id}.${name}`
}

export async function signOut(): Promise<void> {
  forgetStored(ownKey(''))
  history.replaceState(null, '', url)
  await api.request('DELETE /api/session')
  location.reload()
}
