import { defineCard } from './card-type.js'

export const deleted = defineCard({
  name: 'deleted',
  on: 'message.deleted',
  title: { en: 'Message deleted · ${room}', zh: '消息已删除 · ${room}' },
  shape: { sender: 'line' },
  describe: ({ message: { sender } }, { say }) => ({
    values: { sender: sender.name },
    color: 'grey',
    url: null,
    line: say({ en: `A message from ${sender.name} was deleted`, zh: `${sender.name} 的一条消息已删除` }),
  }),
})
