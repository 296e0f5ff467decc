import { defineCard } from './card-type.js'

const shape = { user: 'line', /** Who added or removed them, unless they did it themselves. */ by: 'line' } as const

export const memberJoined = defineCard({
  name: 'member-joined',
  on: 'member.joined',
  title: { en: 'New member · ${room}', zh: '新成员 · ${room}' },
  shape,
  describe: ({ user, by }, { say }) => ({
    values: { user: user.name, by: by.id === user.id ? null : by.name },
    line: say({ en: `${user.name} joined`, zh: `${user.name} 加入了房间` }),
  }),
})

export const memberLeft = defineCard({
  name: 'member-left',
  on: 'member.left',
  title: { en: 'Member left · ${room}', zh: '成员离开 · ${room}' },
  shape,
  describe: ({ user, by }, { say }) => ({
    values: { user: user.name, by: by.id === user.id ? null : by.name },
    line: say({ en: `${user.name} left`, zh: `${user.name} 离开了房间` }),
  }),
})
