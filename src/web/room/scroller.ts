import { pageVisible } from '../device.js'
import type { OpenRoom } from './open-room.js'
import type { Goal } from './timeline.js'

/** The next page is asked for this many screens before the reader gets to it. */
const screensAhead = 2
const endSlackPx = 8

/**
 * Holds the view still while messages come, go and change size around it, or keeps it at the newest one.
 * Safari has no scroll anchoring of its own, so it is done here for every browser.
 */
export class Scroller {
  readonly #view: HTMLElement
  readonly #room: OpenRoom
  readonly #observer = new ResizeObserver(() => this.settle())
  /** The message that must not move, and where it stood in the list. */
  #anchor: { row: HTMLElement; top: number } | undefined
  #top = 0
  #following = false
  #goal: Goal | undefined

  constructor(view: HTMLElement, room: OpenRoom) {
    this.#view = view
    this.#room = room
    view.addEventListener('scroll', () => this.#scrolled(), { passive: true })
    this.#observer.observe(view)
    this.#observer.observe(view.firstElementChild as Element)
  }

  /** Call before drawing: the reader may have scrolled since the last scroll event, and a shorter list would hide it. */
  notePosition(): void {
    const { scrollTop } = this.#view
    // The list may have grown since it was put at its end. Only moving up leaves the end.
    this.#following = this.#atEnd() || (this.#following && scrollTop >= this.#top)
    this.#top = scrollTop
  }

  /** Call after drawing, before the paint. */
  settle(): void {
    const view = this.#view
    const anchor = this.#anchor
    const goal = this.#room.timeline.goal.peek()
    if (goal && goal !== this.#goal) {
      this.#goal = goal
      this.#reach(goal)
    } else if (this.#following) {
      view.scrollTop = view.scrollHeight
    } else if (anchor?.row.isConnected && anchor.row.offsetTop !== anchor.top) {
      view.scrollTop = this.#top + anchor.row.offsetTop - anchor.top
    }
    this.#top = view.scrollTop
    this.#following = this.#atEnd()
    this.#look()
  }

  close(): void {
    this.#observer.disconnect()
  }

  #reach(goal: Goal): void {
    const view = this.#view
    const selector = goal.to === 'message' ? `[data-seq="${goal.seq}"]` : '.divider.unread'
    const target = goal.to === 'end' ? null : view.querySelector<HTMLElement>(selector)
    view.scrollTop = target ? target.offsetTop - view.clientHeight / (goal.to === 'message' ? 3 : 6) : view.scrollHeight
  }

  #atEnd(): boolean {
    const { scrollHeight, scrollTop, clientHeight } = this.#view
    return scrollHeight - scrollTop - clientHeight < endSlackPx && !this.#view.dataset.newer
  }

  #scrolled(): void {
    this.notePosition()
    this.#look()
  }

  /** Picks the anchor, marks what is on the screen as read, and asks for the page that the reader is nearing. */
  #look(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.#view
    const rows = [...this.#view.querySelectorAll<HTMLElement>('[data-seq]')]
    const shown = rows.filter(
      (row) => row.offsetTop + row.offsetHeight > scrollTop && row.offsetTop < scrollTop + clientHeight,
    )
    // Not the first row if it can be helped: that one loses its heading when an older page joins it.
    const row = shown.find((each) => each.offsetTop >= scrollTop && each !== rows[0]) ?? shown[0]
    this.#anchor = row && { row, top: row.offsetTop }
    this.#room.timeline.following.value = this.#following
    if (!row) return
    if (pageVisible.peek()) this.#room.see(Number(shown.at(-1)?.dataset.seq))

    // Going by rows as well keeps a tall screen from letting go of one end to fill the other, for ever.
    const above = rows.indexOf(row)
    const below = rows.length - above - shown.length
    const near = (pixels: number, count: number): boolean => pixels < clientHeight * screensAhead && count < 40
    if (near(scrollTop, above)) this.#room.timeline.extend('older')
    if (near(scrollHeight - scrollTop - clientHeight, below)) this.#room.timeline.extend('newer')
  }
}
