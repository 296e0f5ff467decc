import { signal } from '@preact/signals'
import { type ComponentChildren, Fragment, type VNode } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { Toasts } from './toast.js'

const stack = signal<{ key: number; view: VNode }[]>([])
let opened = 0

/** Shows a `Modal` over the page until `close` is called. */
export function openOverlay(render: (close: () => void) => VNode): void {
  const key = opened++
  const close = (): void => {
    stack.value = stack.value.filter((each) => each.key !== key)
  }
  stack.value = [...stack.value, { key, view: render(close) }]
}

export function closeOverlays(): void {
  stack.value = []
}

export function Overlays(): VNode {
  return (
    <>
      {stack.value.map(({ key, view }) => (
        <Fragment key={key}>{view}</Fragment>
      ))}
      {stack.value.length === 0 && <Toasts />}
    </>
  )
}

interface ModalProps {
  class: string
  label: string
  close(): void
  onOpen?(element: HTMLDialogElement): void
  children: ComponentChildren
}

/** The dialog itself is also the target of a press on its scroll bar. */
function isOnBackdrop({ target, currentTarget, clientX: x, clientY: y }: MouseEvent): boolean {
  const { left, right, top, bottom } = (currentTarget as Element).getBoundingClientRect()
  return target === currentTarget && (x < left || x > right || y < top || y > bottom)
}

/** The browser's own modal dialog, which holds the focus, closes on Escape and gives the focus back. */
export function Modal({ class: name, label, close, onOpen, children }: ModalProps): VNode {
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const element = ref.current
    if (!element) return
    element.showModal()
    onOpen?.(element)
    return () => element.close()
  }, [])
  return (
    <dialog
      ref={ref}
      class={name}
      aria-label={label}
      onClose={close}
      onMouseDown={(event) => isOnBackdrop(event) && close()}
    >
      {children}
      {/* A modal dialog covers everything outside it, toasts too. */}
      <Toasts />
    </dialog>
  )
}
