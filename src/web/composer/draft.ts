import { effect, signal } from '@preact/signals'
import { type FileInfo, limits, type Quote } from '../../client/index.js'
import { formatBytes } from '../../protocol/units.js'
import { toast, toastError } from '../kit/toast.js'
import { api, ownKey } from '../session.js'
import { readStored, store } from '../stored.js'
import { t } from '../wording/composer.js'

export interface Upload {
  name: string
  abort: AbortController
  /** Set once the server has the file. */
  file?: FileInfo
}

/** A message that is being written, or, with `messageId`, edited. */
export class Draft {
  readonly text = signal('')
  readonly replyTo = signal<Quote>()
  readonly uploads = signal<Upload[]>([])
  /** The URLs whose cards the writer has dropped. */
  readonly dropped = signal<string[]>([])
  readonly messageId: string | undefined

  constructor(text: string, messageId?: string) {
    this.text.value = text
    this.messageId = messageId
  }

  attach(files: Iterable<File>): void {
    for (const file of files) {
      if (this.uploads.value.length === limits.filesPerMessage) toast(t.tooManyFiles(limits.filesPerMessage), 'danger')
      else if (file.size > limits.uploadBytes)
        toast(t.fileTooLarge(file.name, formatBytes(limits.uploadBytes)), 'danger')
      else this.#upload(file)
    }
  }

  detach({ abort, file }: Upload): void {
    abort.abort()
    this.uploads.value = this.uploads.value.filter((each) => each.abort !== abort)
    // If this fails, the server removes the unsent file within a day.
    if (file) api.request('DELETE /api/files/:fileId', { params: { fileId: file.id } }).catch(() => {})
  }

  clear(): void {
    this.text.value = ''
    this.replyTo.value = undefined
    this.uploads.value = []
    this.dropped.value = []
  }

  async #upload(chosen: File): Promise<void> {
    const upload = { name: chosen.name, abort: new AbortController() }
    this.uploads.value = [...this.uploads.value, upload]
    try {
      const file = await api.upload(chosen, { signal: upload.abort.signal })
      this.uploads.value = this.uploads.value.map((each) => (each === upload ? { ...upload, file } : each))
    } catch (error) {
      if (!upload.abort.signal.aborted) toastError(error)
      this.detach(upload)
    }
  }
}

const drafts = new Map<string, Draft>()

/** A room's draft. All of it outlasts a change of room, and its text a reload too. */
export function draftOf(roomId: string): Draft {
  const known = drafts.get(roomId)
  if (known) return known
  const key = ownKey(`draft.${roomId}`)
  const draft = new Draft(readStored<string>(key) ?? '')
  drafts.set(roomId, draft)
  effect(() => store(key, draft.text.value || undefined))
  return draft
}
