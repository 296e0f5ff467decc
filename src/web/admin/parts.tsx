import type { ComponentChildren, VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import { Button } from '../kit/button.js'
import { openForm } from '../kit/dialog.js'
import { type MenuItem, openMenu } from '../kit/menu.js'
import { common } from '../wording/common.js'
import { say } from '../wording/language.js'

/** Words that several admin pages share. */
export const words = {
  administrator: say('Administrator', '管理员'),
  created: say('Created', '创建时间'),
  destination: say('Destination', '目标'),
  newDestination: say('New destination', '新建目标'),
  mirrorRoom: say('Mirror a room', '同步房间'),
  withLink: say('With a link', '包含链接'),
  withoutLink: say('Without a link', '不含链接'),
  room: say('Room', '房间'),
  rooms: say('Rooms', '房间'),
  shownOnce: say('Copy it now: it is not shown again.', '请立即复制，关闭后不再显示。'),
  status: say('Status', '状态'),
  about: say(
    (action: string, name: string) => `${action}: ${name}`,
    (action, name) => `${action}：${name}`,
  ),
  separator: say(', ', '、'),
}

export interface Changes {
  /** Has the list load again. */
  changed(): void
}

/** A table cell with a quieter second line. */
export function Cell({ detail, children }: { detail?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <div class="admin-cell">
      {children}
      {detail && <small>{detail}</small>}
    </div>
  )
}

export function RowMenu({ name, items }: { name: string; items: (MenuItem | false)[] }): VNode {
  return (
    <span class="admin-menu">
      <Button small icon="more" label={words.about(common.more, name)} onClick={(at) => openMenu(at, items)} />
    </span>
  )
}

/** Asks before something that cannot be undone. */
export function confirmFirst(action: string, name: string, effect: string, run: () => Promise<unknown>): void {
  openForm({ title: words.about(action, name), body: effect, submit: action, danger: true, onSubmit: run })
}

/** A menu item that asks first. */
export function confirmed(icon: MenuItem['icon'], ...question: Parameters<typeof confirmFirst>): MenuItem {
  return { label: question[0], icon, danger: icon === 'trash', run: () => confirmFirst(...question) }
}

export function deletion(name: string, effect: string, run: () => Promise<unknown>): MenuItem {
  return confirmed('trash', common.delete, name, effect, run)
}

/** Fields that most people leave alone. They are submitted whether it is open or not. */
export function More({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <details class="admin-more">
      <summary>{title}</summary>
      <div class="form">{children}</div>
    </details>
  )
}

const pollMs = 3_000

/** Keeps a list that changes by itself fresh while the page is in view. The wait starts at each answer. */
export function usePolling({ value, error, reload }: { value?: unknown; error?: unknown; reload(): void }): void {
  useEffect(() => {
    const timer = setInterval(() => {
      if (document.hidden || !(value ?? error)) return
      clearInterval(timer)
      reload()
    }, pollMs)
    return () => clearInterval(timer)
  }, [value, error])
}
