import type { VNode } from 'preact'
import { Entrance } from './entrance/entrance.js'
import { Loaded, useLoad } from './kit/load.js'
import { Overlays } from './kit/overlay.js'
import { api, startSession, user } from './session.js'
import { Shell } from './shell.js'
import { nullIf } from './wording/errors.js'

async function resumeSession(): Promise<true> {
  const account = await api.request('GET /api/me').catch(nullIf('unauthorized'))
  if (account) startSession(account)
  return true
}

export function App(): VNode {
  const started = useLoad(resumeSession)
  const signedIn = user.value !== undefined
  return (
    <>
      <Loaded from={started}>{() => (signedIn ? <Shell /> : <Entrance />)}</Loaded>
      <Overlays />
    </>
  )
}
