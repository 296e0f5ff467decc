import type { ComponentChildren, VNode } from 'preact'
import { href } from '../router.js'
import { api } from '../session.js'

/** The parts of the address, where `url` leads to a room or a message of this server. */
export function ownPath(url: string): string[] | undefined {
  if (!url.startsWith(`${api.url}/#/rooms/`)) return undefined
  return url.slice(api.url.length + 3).split('/')
}

export function messageHref({ roomId, id }: { roomId: string; id: string }): string {
  return href('rooms', roomId, id)
}

/** A link that someone else wrote. The site that it opens learns nothing of this page, and has no hold on it. */
export function Anchor({
  url,
  class: name,
  children,
}: {
  url: string
  class?: string
  children: ComponentChildren
}): VNode {
  const own = ownPath(url)
  return (
    <a
      class={name}
      href={own ? href(...own) : /^https?:\/\//i.test(url) ? url : undefined}
      title={url}
      target={own ? undefined : '_blank'}
      rel="noopener noreferrer"
    >
      {children}
    </a>
  )
}
