import type { VNode } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { narrow } from '../device.js'
import { Button } from '../kit/button.js'
import { Empty } from '../kit/load.js'
import { go, redirect } from '../router.js'
import { me } from '../session.js'
import { t } from '../wording/shell.js'
import { activeRooms } from './room-list.js'
import { openNewRoom } from './start.js'

/** On a phone the room list is the home page. A wider screen opens the most recent room beside it. */
export function Home(): VNode {
  const first = activeRooms.value[0]?.id
  useLayoutEffect(() => {
    if (first && !narrow.value) redirect('rooms', first)
  }, [first, narrow.value])
  return <main class="page">{!first && <NoRooms />}</main>
}

export function NoRooms(): VNode {
  return (
    <Empty icon="chat" text={t.noRooms}>
      {!me().confined && (
        <div class="row">
          <Button onClick={() => go('browse')}>{t.browse}</Button>
          <Button kind="primary" onClick={openNewRoom}>
            {t.newRoom}
          </Button>
        </div>
      )}
    </Empty>
  )
}
