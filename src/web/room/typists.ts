import { signal } from '@preact/signals'
import { limits, type UserRef } from '../../client/index.js'
import { client, me } from '../session.js'

/** Who else is typing in a room. */
export class Typists {
  readonly users = signal<UserRef[]>([])
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>()
  readonly close: () => void

  constructor(roomId: string) {
    this.close = client.on('typing', (notice) => {
      if (notice.roomId !== roomId) return
      for (const user of notice.users) if (user.id !== me().id) this.#start(user)
    })
  }

  stop(userId: string): void {
    clearTimeout(this.#timers.get(userId))
    if (this.#timers.delete(userId)) this.users.value = this.users.value.filter(({ id }) => id !== userId)
  }

  #start(user: UserRef): void {
    if (!this.#timers.has(user.id)) this.users.value = [...this.users.value, user]
    clearTimeout(this.#timers.get(user.id))
    this.#timers.set(
      user.id,
      setTimeout(() => this.stop(user.id), limits.typingShownMs),
    )
  }
}
