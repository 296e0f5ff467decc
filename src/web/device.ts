import { type ReadonlySignal, signal } from '@preact/signals'

export function mediaSignal(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query)
  const matches = signal(media.matches)
  media.addEventListener('change', () => {
    matches.value = media.matches
  })
  return matches
}

/** Whether the room list and a page take turns on the screen. The style sheets use the same width. */
export const narrow = mediaSignal('(max-width: 720px)')

/** Whether typing means an on-screen keyboard, which should come up only when asked for. */
export const touch = mediaSignal('(pointer: coarse)')

export const pageVisible = signal(!document.hidden)
document.addEventListener('visibilitychange', () => {
  pageVisible.value = !document.hidden
})
