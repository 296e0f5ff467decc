import { signal } from '@preact/signals'

function current(): string[] {
  return location.hash.slice(1).split('/').filter(Boolean)
}

/** The address after `#`, in parts: `/#/rooms/ID` is `['rooms', 'ID']`. */
export const route = signal(current())

// Unlike `hashchange`, this also fires for a link to where one already is, which scrolls back to its message.
addEventListener('popstate', () => {
  route.value = current()
})

export function href(...parts: string[]): string {
  return `#/${parts.join('/')}`
}

export function go(...parts: string[]): void {
  if (location.hash !== href(...parts)) history.pushState(null, '', href(...parts))
  route.value = parts
}

/** Goes somewhere, leaving no step for the Back button. */
export function redirect(...parts: string[]): void {
  history.replaceState(null, '', href(...parts))
  route.value = parts
}
