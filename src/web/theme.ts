import { effect, signal } from '@preact/signals'
import { readStored, store } from './stored.js'

export type Theme = 'light' | 'dark'

/** The reader's own choice. Without one, the system's setting holds. */
export const chosenTheme = signal(readStored<Theme>('theme'))

export function followTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)')
  const apply = (): void => {
    document.documentElement.dataset.theme = chosenTheme.value ?? (system.matches ? 'dark' : 'light')
  }
  system.addEventListener('change', apply)
  effect(apply)
  effect(() => store('theme', chosenTheme.value))
}
