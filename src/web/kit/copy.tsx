import type { VNode } from 'preact'
import { common } from '../wording/common.js'
import { Button } from './button.js'
import { openDialog } from './dialog.js'
import { toast } from './toast.js'

/** Browsers give no clipboard to a page on plain HTTP. There the text is shown, selected, to be copied by hand. */
export async function copy(text: string): Promise<void> {
  if (!isSecureContext) {
    openDialog(common.copy, () => (
      <textarea readOnly rows={3} aria-label={common.copy} value={text} onFocus={(e) => e.currentTarget.select()} />
    ))
    return
  }
  await navigator.clipboard.writeText(text)
  toast(common.copied)
}

/** Shows a token, key or link that the server gives only once. */
export function showSecret(title: string, hint: string, secret: string): void {
  openDialog(title, () => <Secret hint={hint} secret={secret} />)
}

function Secret({ hint, secret }: { hint: string; secret: string }): VNode {
  return (
    <>
      <p class="muted">{hint}</p>
      <div class="secret">
        <code>{secret}</code>
        <Button icon="copy" onClick={() => copy(secret)}>
          {common.copy}
        </Button>
      </div>
    </>
  )
}
