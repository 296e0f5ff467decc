import { signal } from '@preact/signals'

/** Whether the room list and a page take turns on the screen. The style sheets use the same width. */
export const isNarrow = (): boolean => matchMedia('(max-width: 720px)').matches

/** Whether typing means an on-screen keyboard, which should come up only when asked for. */
export const isTouch = (): boolean => matchMedia('(pointer: coarse)').matches

export const pageVisible = signal(!document.hidden)
document.addEventListener('visibilitychange', () => {
  pageVisible.value = !document.hidden
})
