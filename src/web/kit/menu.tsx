import type { ComponentChildren } from 'preact'
import { common } from '../wording/common.js'
import { classes } from './classes.js'
import { Icon, type IconName } from './icon.js'
import { Modal, openOverlay } from './overlay.js'
import { attempt } from './toast.js'

export interface MenuItem {
  label: string
  icon?: IconName
  danger?: boolean
  run(): unknown
}

const margin = 8

function place(popup: HTMLElement, anchor: DOMRect): void {
  const { offsetWidth: width, offsetHeight: height } = popup
  const left = anchor.left + width + margin < innerWidth ? anchor.left : anchor.right - width
  const top = anchor.bottom + height + margin < innerHeight ? anchor.bottom + 4 : anchor.top - height - 4
  popup.style.setProperty('--left', `${Math.max(margin, left)}px`)
  popup.style.setProperty('--top', `${Math.max(margin, top)}px`)
}

const steps: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }

function moveFocus(event: KeyboardEvent): void {
  const step = steps[event.key]
  if (!step) return
  event.preventDefault()
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll('button')]
  buttons.at((buttons.indexOf(event.target as HTMLButtonElement) + step) % buttons.length)?.focus()
}

/** Closes the popup, then does what was chosen. */
type Choose = (action: () => unknown) => void

/** Choices beside `anchor`, or at the foot of a phone's screen. The arrow keys move among its buttons. */
export function openPopup(anchor: Element, label: string, render: (choose: Choose) => ComponentChildren): void {
  const box = anchor.getBoundingClientRect()
  openOverlay((close) => (
    <Modal class="popup" label={label} close={close} onOpen={(popup) => place(popup, box)}>
      <div class="popup-body" role="menu" onKeyDown={moveFocus}>
        {render((action) => {
          close()
          // The popup must have given the focus back before the action takes it elsewhere.
          setTimeout(attempt, 0, action)
        })}
      </div>
    </Modal>
  ))
}

/** Items that are `false` or absent are left out, so that a caller can write `allowed && item`. */
export function openMenu(anchor: Element, items: (MenuItem | false | undefined)[]): void {
  openPopup(anchor, common.more, (choose) =>
    items.map(
      (item) =>
        item && (
          <button
            key={item.label}
            type="button"
            role="menuitem"
            class={classes('menu-item', item.danger && 'danger')}
            onClick={() => choose(item.run)}
          >
            {item.icon && <Icon name={item.icon} />}
            {item.label}
          </button>
        ),
    ),
  )
}
