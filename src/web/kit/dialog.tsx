import type { ComponentChildren } from 'preact'
import { common } from '../wording/common.js'
import { Button } from './button.js'
import { Form, type Values } from './form.js'
import { Modal, openOverlay } from './overlay.js'

export function openDialog(title: string, render: (close: () => void) => ComponentChildren): void {
  openOverlay((close) => (
    <Modal class="dialog" label={title} close={close}>
      <div class="dialog-body">
        <h2>{title}</h2>
        {render(close)}
        {/* Last, so that the focus starts on the first field. */}
        <div class="dialog-close">
          <Button icon="close" label={common.close} onClick={close} />
        </div>
      </div>
    </Modal>
  ))
}

interface FormDialog {
  title: string
  /** Fields, or a sentence that says what confirming will do. */
  body: ComponentChildren
  submit: string
  danger?: boolean
  onSubmit(values: Values): unknown
}

/** A form, or a question to confirm, that closes once `onSubmit` has succeeded. */
export function openForm({ title, body, submit, danger, onSubmit }: FormDialog): void {
  openDialog(title, (close) => (
    <Form
      submit={submit}
      danger={danger}
      onCancel={close}
      onSubmit={async (values) => {
        await onSubmit(values)
        close()
      }}
    >
      {typeof body === 'string' ? <p>{body}</p> : body}
    </Form>
  ))
}
