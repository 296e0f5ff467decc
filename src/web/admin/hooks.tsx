import type { VNode } from 'preact'
import type { Hook } from '../../client/index.js'
import { Button } from '../kit/button.js'
import { showSecret } from '../kit/copy.js'
import { openForm } from '../kit/dialog.js'
import { Field } from '../kit/field.js'
import { Loaded, useLoad } from '../kit/load.js'
import { Section } from '../kit/page.js'
import { Table } from '../kit/table.js'
import { api } from '../session.js'
import { common } from '../wording/common.js'
import { say } from '../wording/language.js'
import { dateTime } from '../wording/time.js'
import { type Changes, confirmed, deletion, RowMenu, words } from './parts.js'
import { RoomPicker, roomName } from './rooms.js'

const t = {
  title: say('Hooks', '接收地址'),
  hint: say(
    'A secret URL that posts to a room. Give it to any tool that can notify Slack, DingTalk or Lark.',
    '向房间发消息的私密 Webhook 地址。能通知 Slack、钉钉或飞书的工具都可以直接使用。',
  ),
  add: say('New hook', '新建接收地址'),
  none: say('There are no hooks yet.', '还没有接收地址。'),
  nameHint: say('Its messages come from a bot of this name.', '消息会以此名称的机器人发出。'),
  url: say("The hook's URL", '接收地址'),
  rotate: say('Replace URL', '更换地址'),
  rotateEffect: say('The old URL stops working at once.', '旧地址会立即失效。'),
  deleteEffect: say('Its URL stops working. Its messages stay.', '地址将失效，已发送的消息会保留。'),
}

const showUrl = ({ url }: { url: string }): void => showSecret(t.url, words.shownOnce, url)

export function Hooks(): VNode {
  const list = useLoad(() => api.request('GET /api/hooks'))
  const add = (
    <Button kind="primary" icon="plus" onClick={() => addHook(list.reload)}>
      {t.add}
    </Button>
  )
  return (
    <Section title={t.title} hint={t.hint} actions={add}>
      <Loaded from={list}>
        {({ hooks }) => (
          <Table
            rows={hooks}
            empty={t.none}
            columns={[
              [common.name, ({ name }) => name],
              [words.room, ({ roomId }) => roomName(roomId)],
              [words.created, ({ createdAt }) => dateTime(createdAt)],
              ['', (hook) => <Actions hook={hook} changed={list.reload} />],
            ]}
          />
        )}
      </Loaded>
    </Section>
  )
}

function addHook(changed: () => void): void {
  openForm({
    title: t.add,
    body: (
      <>
        <Field label={common.name} hint={t.nameHint} name="name" required maxLength={100} />
        <RoomPicker label={words.room} />
      </>
    ),
    submit: common.create,
    async onSubmit(values) {
      const body = { name: values.text('name'), roomId: values.text('roomId') }
      showUrl(await api.request('POST /api/hooks', { body }))
      changed()
    },
  })
}

function Actions({ hook: { id, name }, changed }: { hook: Hook } & Changes): VNode {
  const params = { hookId: id }
  const rotate = (): Promise<void> => api.request('POST /api/hooks/:hookId/rotate', { params }).then(showUrl)
  const remove = (): Promise<void> => api.request('DELETE /api/hooks/:hookId', { params }).then(changed)
  return (
    <RowMenu
      name={name}
      items={[confirmed('retry', t.rotate, name, t.rotateEffect, rotate), deletion(name, t.deleteEffect, remove)]}
    />
  )
}
