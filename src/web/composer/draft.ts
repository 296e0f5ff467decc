import { type Signal, signal } from '@preact/signals'
import type { FileInfo, Me, Store, Upload } from '../../client/index.js'
import type { Saved } from '../../client/store/saved.js'
import { limits } from '../../protocol/limits.js'
import { formatBytes } from '../../protocol/units.js'
import { toast, toastError } from '../kit/toast.js'
import { savedFor } from '../stored.js'
import { t } from '../wording/composer.js'

interface DraftContent {
  text: string
  replyToId?: string
  files: FileInfo[]
  /** The names of the files that have not reached the server. */
  uploading: string[]
  /** The URLs whose cards the writer has dropped. */
  dropped: string[]
  /** The addresses that were each pasted alone, and so end where the paste did. */
  pasted: string[]
  /** An edit in progress. The box shows it in place of `text`, which comes back afterwards. */
  edit?: { messageId: string; text: string }
}

const blank: DraftContent = { text: '', files: [], uploading: [], dropped: [], pasted: [] }

/** What the user is writing in one room. It outlasts a change of room and a reload, and tabs share it. */
export class Draft {
  readonly content: Signal<DraftContent>
  /** The files that have not reached the server yet. */
  readonly uploads = signal<Upload[]>([])
  /** The files that were uploading when an earlier page closed. */
  #interrupted: string[]
  readonly #store: Store
  readonly #saved: Saved
  readonly #key: string

  constructor(store: Store, saved: Saved, key: string) {
    this.#store = store
    this.#saved = saved
    this.#key = key
    this.content = signal(blank)
    this.restore()
    this.#interrupted = this.content.peek().uploading
  }

  /** The names of the files that must be attached again. One leaves the list if another tab finishes its upload. */
  get lost(): string[] {
    return this.content.value.uploading.filter((name) => this.#interrupted.includes(name))
  }

  forgetLost(name: string): void {
    this.#interrupted = this.#interrupted.filter((each) => each !== name)
    this.#saveUploads()
  }

  /** Release 0.1.0 saved the text alone. */
  restore(): void {
    const saved = this.#saved.get<DraftContent | string>(this.#key)
    this.content.value = { ...blank, ...(typeof saved === 'string' ? { text: saved } : saved) }
  }

  change(changes: Partial<DraftContent>): void {
    const content = { ...this.content.peek(), ...changes }
    const { text, replyToId, files, uploading, edit } = content
    this.content.value = content
    this.#saved.set(this.#key, text || replyToId || edit || files.length + uploading.length > 0 ? content : undefined)
  }

  /** Its uploads go on: the message that was sent has them now. */
  clear(): void {
    this.uploads.value = []
    this.change({ ...blank, replyToId: undefined })
  }

  attach(files: Iterable<File>): void {
    for (const file of files) {
      const count = this.content.value.files.length + this.uploads.value.length
      if (count >= limits.filesPerMessage) toast(t.tooManyFiles(limits.filesPerMessage), 'danger')
      else if (file.size > limits.uploadBytes)
        toast(t.fileTooLarge(file.name, formatBytes(limits.uploadBytes)), 'danger')
      else void this.#upload(file)
    }
  }

  detach(file: FileInfo | Upload): void {
    if ('cancel' in file) {
      this.#forget(file)
      file.cancel()
      return
    }
    this.change({ files: this.content.value.files.filter(({ id }) => id !== file.id) })
    // If this fails, the server removes the unsent file within a day.
    this.#store.client.request('DELETE /api/files/:fileId', { params: { fileId: file.id } }).catch(() => {})
  }

  async #upload(chosen: File): Promise<void> {
    const upload = this.#store.upload(chosen)
    // A browser cannot keep a chosen file across a reload, so it asks before leaving.
    const warn = (event: Event): void => event.preventDefault()
    this.uploads.value = [...this.uploads.value, upload]
    this.forgetLost(upload.name)
    addEventListener('beforeunload', warn)
    try {
      // Files keep the order in which they were chosen, whichever arrives first.
      await Promise.allSettled(this.uploads.value.map(({ result }) => result))
      const file = await upload.result
      if (this.#forget(upload)) this.change({ files: [...this.content.value.files, file] })
    } catch (error) {
      if (this.#forget(upload)) toastError(error)
    }
    removeEventListener('beforeunload', warn)
  }

  /** Returns whether the upload was still this draft's. */
  #forget(upload: Upload): boolean {
    const before = this.uploads.value
    this.uploads.value = before.filter((each) => each !== upload)
    this.#saveUploads()
    return before.includes(upload)
  }

  #saveUploads(): void {
    this.change({ uploading: [...this.lost, ...this.uploads.value.map(({ name }) => name)] })
  }
}

/** A signed-in user's drafts, by room. */
export class Drafts {
  readonly #store: Store
  readonly #saved: Saved
  readonly #byKey = new Map<string, Draft>()

  constructor(store: Store) {
    this.#store = store
    this.#saved = savedFor((store.me.value as Me).id)
    const stop = this.#saved.watch((key) => this.#byKey.get(key)?.restore())
    store.client.on('state', (state) => state === 'closed' && stop())
  }

  of(roomId: string): Draft {
    const key = `draft.${roomId}`
    const draft = this.#byKey.get(key) ?? new Draft(this.#store, this.#saved, key)
    this.#byKey.set(key, draft)
    return draft
  }
}
