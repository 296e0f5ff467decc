import { defineCard } from './card-type.js'
import { describeMessage, messageShape } from './message.js'

export const edit = defineCard({
  name: 'edit',
  on: 'message.updated',
  picks: ({ cause }) => cause === 'edit',
  title: { en: '${sender} edited a message · ${room}', zh: '${sender} 编辑了消息 · ${room}' },
  shape: messageShape,
  describe({ message }, context) {
    const card = describeMessage(message, context)
    return { ...card, line: `${context.say({ en: '(edited)', zh: '（已编辑）' })} ${card.line}` }
  },
})
