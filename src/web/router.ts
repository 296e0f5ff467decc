import { signal } from '@preact/signals'

function current(): string[] {
  return location.hash.slice(1).split('/').filter(Boolean)
}

/** The address after `#`, in parts: `/#/rooms/ID` is `['rooms', 'ID']`. */
export const route = signal(current())

addEventListener('hashchange', () => {
  route.value = current()
})

export function href(...parts: string[]): string {
  return `#/${parts.join('/')}`
}

export function go(...parts: string[]): void {
  location.hash = href(...parts)
  route.value = parts
}

/** Goes somewhere, leaving no step for the Back button. */
export function redirect(...parts: string[]): void {
  history.replaceState(null, '', href(...parts))
  route.value = parts
}
