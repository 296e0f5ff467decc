import type { VNode } from 'preact'
import { Button } from '../kit/button.js'
import { Icon, type IconName } from '../kit/icon.js'
import { Spinner } from '../kit/load.js'
import { useRoom } from '../room/open-room.js'
import { common } from '../wording/common.js'
import { t } from '../wording/composer.js'
import type { Draft } from './draft.js'

/** Says that the draft is a reply or an edit. */
export function Purpose({ icon, text, onCancel }: { icon: IconName; text: string; onCancel(): void }): VNode {
  return (
    <div class="purpose line">
      <Icon name={icon} />
      <span class="clip grow">{text}</span>
      <Button small icon="close" label={common.cancel} onClick={onCancel} />
    </div>
  )
}

export function Uploads({ draft }: { draft: Draft }): VNode {
  return (
    <div class="uploads row">
      {draft.uploads.value.map((upload) => (
        <div key={upload.abort} class="upload line">
          {upload.file ? <Icon name="file" /> : <Spinner />}
          <bdi class="clip">{upload.name}</bdi>
          <Button small icon="close" label={`${common.remove} ${upload.name}`} onClick={() => draft.detach(upload)} />
        </div>
      ))}
    </div>
  )
}

export function TypingLine(): VNode {
  const names = useRoom().typists.users.value.map(({ name }) => name)
  return <small class="typing clip">{names.length > 2 ? t.manyTyping : names.length > 0 && t.typing(names)}</small>
}
