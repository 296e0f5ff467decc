import type { VNode } from 'preact'
import type { Token } from '../../client/index.js'
import { Button } from '../kit/button.js'
import { showSecret } from '../kit/copy.js'
import { openDialog } from '../kit/dialog.js'
import { Field } from '../kit/field.js'
import { Form } from '../kit/form.js'
import { Loaded, useLoad } from '../kit/load.js'
import { api } from '../session.js'
import { say } from '../wording/language.js'
import { dateTime } from '../wording/time.js'
import { confirmFirst, words } from './parts.js'

const t = {
  token: say('Token', '令牌'),
  session: say('Session', '会话'),
  current: say('This browser', '当前浏览器'),
  none: say('There are none.', '暂无。'),
  label: say('What a new token is for', '新令牌的用途'),
  create: say('Create a token', '创建令牌'),
  revokeEffect: say('Whatever uses it is signed out at once.', '使用它的程序或设备会立即退出登录。'),
}

export function openTokens(title: string, userId: string): void {
  openDialog(title, () => <Tokens userId={userId} />)
}

function Tokens({ userId }: { userId: string }): VNode {
  const list = useLoad(() => api.request('GET /api/users/:userId/tokens', { params: { userId } }))
  const revoke = ({ id: tokenId, kind }: Token): void =>
    confirmFirst(words.revoke, t[kind], t.revokeEffect, () =>
      api.request('DELETE /api/users/:userId/tokens/:tokenId', { params: { userId, tokenId } }).then(list.reload),
    )
  const row = (token: Token): VNode => (
    <div key={token.id} class="row">
      <div class="grow">
        <div class="clip">{token.current ? t.current : (token.name ?? t[token.kind])}</div>
        <small>
          {t[token.kind]} · {dateTime(token.createdAt)}
        </small>
      </div>
      {!token.current && (
        <Button small onClick={() => revoke(token)}>
          {words.revoke}
        </Button>
      )}
    </div>
  )
  return (
    <>
      <Loaded from={list}>
        {({ tokens }) => (tokens.length > 0 ? tokens.map(row) : <p class="muted">{t.none}</p>)}
      </Loaded>
      <Form
        submit={t.create}
        onSubmit={async (values, form) => {
          const body = { name: values.text('name') || undefined }
          const { token } = await api.request('POST /api/users/:userId/tokens', { params: { userId }, body })
          form.reset()
          list.reload()
          showSecret(t.token, words.shownOnce, token)
        }}
      >
        <Field label={t.label} name="name" maxLength={100} />
      </Form>
    </>
  )
}
