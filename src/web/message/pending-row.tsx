import type { VNode } from 'preact'
import { deliver, discard, type Outgoing } from '../composer/outbox.js'
import { Button } from '../kit/button.js'
import { classes } from '../kit/classes.js'
import { Markdown } from '../markdown/markdown.js'
import { common } from '../wording/common.js'
import { t } from '../wording/message.js'
import { Files } from './files.js'
import { Frame, QuoteLine } from './message-body.js'

export function PendingRow({ entry, continued }: { entry: Outgoing; continued: boolean }): VNode {
  const { sender, draft, replyTo, files, fault } = entry
  const state = !fault && <span class="time">{t.sending}</span>
  return (
    <article class={classes('message', continued && 'continued', fault ? 'failed' : 'sending')}>
      <Frame sender={sender} time={state} continued={continued}>
        {replyTo && <QuoteLine quote={replyTo} />}
        <Markdown message={{ text: draft.text, links: [] }} />
        {files.length > 0 && <Files files={files} />}
        {fault && (
          <div class="row" role="alert">
            <small class="fault">{t.notSent(fault)}</small>
            <Button small icon="retry" onClick={() => deliver(entry)}>
              {common.retry}
            </Button>
            <Button small kind="quiet" onClick={() => discard(entry)}>
              {t.discard}
            </Button>
          </div>
        )}
      </Frame>
    </article>
  )
}
