import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import type { Message } from '../../client/index.js'
import { classes } from '../kit/classes.js'
import { me } from '../session.js'
import { clockTime, dateTime } from '../wording/time.js'
import { Toolbar } from './actions.js'
import { messageHref } from './anchor.js'
import { Frame, MessageBody } from './message-body.js'

interface MessageRowProps {
  message: Message
  continued?: boolean
  /** The address names this message. */
  linked?: boolean
  /** Away from the history, where no line above it gives the day. */
  dated?: boolean
}

/** An event redraws only the rows that it touched. */
export function MessageRow(props: MessageRowProps): VNode {
  return useMemo(() => <Row {...props} />, [props.message, props.continued, props.linked])
}

function Row({ message, continued, linked, dated }: MessageRowProps): VNode {
  const { seq, sender, createdAt, mentions, deletedAt } = message
  // Most rows are never pointed at, so their buttons are not made until one is.
  const [approached, setApproached] = useState(false)
  const approach = (): void => setApproached(true)
  const mentioned = mentions?.some(({ userId }) => userId === me().id)
  const time = (
    <a class="time" href={messageHref(message)} title={approached ? dateTime(createdAt) : undefined} tabIndex={-1}>
      <time dateTime={createdAt}>{(dated ? dateTime : clockTime)(createdAt)}</time>
    </a>
  )
  return (
    <article
      class={classes('message', continued && 'continued', linked && 'linked', mentioned && 'mentioned')}
      data-seq={seq}
      tabIndex={-1}
      onPointerEnter={approach}
      onFocusIn={approach}
    >
      <Frame sender={sender} time={time} continued={continued}>
        <MessageBody message={message} />
      </Frame>
      {approached && !deletedAt && <Toolbar message={message} />}
    </article>
  )
}
