import type { RoomEvent } from '../../client/index.js'
import type { cardEvents } from '../../protocol/mirror.js'
import { say } from '../wording/language.js'

type CardEvent = (typeof cardEvents)[number]

const withCards: Record<CardEvent, string> = {
  'message.created': say('New messages', '新消息'),
  'task.updated': say('Task changes', '任务状态变更'),
  'message.updated': say('Edits', '消息编辑'),
  'message.deleted': say('Deletions', '消息删除'),
  'member.joined': say('Members joining', '成员加入'),
  'member.left': say('Members leaving', '成员离开'),
}

const webhookOnly: Record<Exclude<RoomEvent['type'], CardEvent>, string> = {
  'member.updated': say('Role changes', '角色变更'),
  'member.muted': say('Mutes', '禁言'),
  'member.unmuted': say('Mutes lifted', '解除禁言'),
  'member.banned': say('Bans', '封禁'),
  'member.unbanned': say('Bans lifted', '解除封禁'),
  'room.updated': say('Room changes', '房间变更'),
  'reaction.added': say('Reactions added', '添加回应'),
  'reaction.removed': say('Reactions removed', '取消回应'),
  'pin.added': say('Pins added', '置顶'),
  'pin.removed': say('Pins removed', '取消置顶'),
  'mirror.added': say('Mirrors added', '添加同步'),
  'mirror.removed': say('Mirrors removed', '移除同步'),
}

const names: Record<string, string> = { ...withCards, ...webhookOnly }

export const eventName = (type: string): string => names[type] ?? type

export const eventTypes = (webhook: boolean): string[] => Object.keys(webhook ? names : withCards)
