import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import { limits, type ReplyOf } from '../../client/index.js'
import { Button } from '../kit/button.js'
import { useLoad } from '../kit/load.js'
import { useSettled } from '../kit/pages.js'
import { ownPath } from '../message/anchor.js'
import { LinkCard } from '../message/link-card.js'
import { api } from '../session.js'
import { t } from '../wording/message.js'
import type { Draft } from './draft.js'

const mayHoldLink = /:\/\/|\.\p{L}{2}/u
/** Each answer of `pending` has waited two seconds. */
const maxAsks = 6

interface Typed {
  url: string
  typed: string
}

interface DraftCardsProps {
  draft: Draft
  /** The whole text and the caret after the last input, and whether that input was a paste. */
  input: { text: string; caret: number; pasted: boolean }
}

/** The cards that the draft's links will get. A link that is still being typed is never fetched. */
export function DraftCards({ draft, input }: DraftCardsProps): VNode {
  const [finished, setFinished] = useState<Typed[]>([])
  const settled = useSettled(input, input.pasted ? 0 : 250)
  useEffect(() => {
    const { text, caret, pasted } = settled
    if (!mayHoldLink.test(text) || text.length > limits.textLength) return
    api.request('POST /api/links', { body: { text } }).then(
      ({ links }) =>
        setFinished((before) =>
          links
            .filter(({ url, start, end }) => {
              if (pasted || before.some((each) => each.url === url)) return true
              return caret <= start || /[\s\P{ASCII}]/u.test(text.slice(end, caret))
            })
            .map(({ url, start, end }) => ({ url, typed: text.slice(start, end) })),
        ),
      // The cards are only a foretaste: the send makes its own.
      () => {},
    )
  }, [settled])

  const shown = finished
    .filter(({ url }, index) => finished.findIndex((each) => each.url === url) === index)
    .filter(({ url, typed }) => draft.text.value.includes(typed) && !draft.dropped.value.includes(url) && !ownPath(url))
    .slice(0, limits.cardsPerMessage)
  return (
    <div class="draft-cards">
      {shown.map((link) => (
        <DraftCard key={link.url} link={link} draft={draft} />
      ))}
    </div>
  )
}

async function cardFor(url: string): Promise<ReplyOf<'POST /api/previews'>> {
  for (let asks = 1; ; asks++) {
    const card = await api.request('POST /api/previews', { body: { url } })
    if (card.status !== 'pending' || asks === maxAsks) return card
  }
}

function DraftCard({ link: { url, typed }, draft }: { link: Typed; draft: Draft }): VNode | null {
  const { value = { preview: null, status: 'pending' }, error } = useLoad(() => cardFor(typed))
  if (error) return null
  const drop = (): void => {
    draft.dropped.value = [...draft.dropped.value, url]
  }
  return (
    <LinkCard link={{ url, ...value }}>
      <Button small icon="close" label={t.removeCard} onClick={drop} />
    </LinkCard>
  )
}
