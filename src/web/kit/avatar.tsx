import type { VNode } from 'preact'
import type { UserRef } from '../../protocol/common.js'
import { classes } from './classes.js'
import { Icon } from './icon.js'

function hueOf(name: string): number {
  let hash = 0
  for (const character of name) hash = (hash * 31 + (character.codePointAt(0) ?? 0)) % 3599
  return (hash * 47) % 360
}

export function Avatar({ user, online, small }: { user: UserRef; online?: boolean; small?: boolean }): VNode {
  return (
    <span
      class={classes('avatar', small && 'small', online && 'online')}
      style={{ '--hue': hueOf(user.name) }}
      aria-hidden="true"
    >
      {user.kind === 'bot' ? <Icon name="bot" /> : [...user.name.trim()][0]?.toUpperCase()}
    </span>
  )
}
