import { effect, signal } from '@preact/signals'
import { mediaSignal } from './device.js'
import { readStored, store } from './stored.js'

export type Theme = 'light' | 'dark'

/** The reader's own choice. Without one, the system's setting holds. */
export const chosenTheme = signal(readStored<Theme>('theme'))

export function followTheme(): void {
  const systemIsDark = mediaSignal('(prefers-color-scheme: dark)')
  effect(() => {
    document.documentElement.dataset.theme = chosenTheme.value ?? (systemIsDark.value ? 'dark' : 'light')
  })
  effect(() => store('theme', chosenTheme.value))
}
