// What an app says to people, and what stands in a room for content that could not come across.

import type { AppError } from '../platform/errors.js'
import type { Language } from '../protocol/destinations.js'
import { reasons } from '../protocol/reasons/index.js'
import { fill, type ReasonValues } from '../protocol/reasons/wording.js'

const sentences = {
  picture: ['Picture', '图片'],
  file: ['File', '文件'],
  video: ['Video', '视频'],
  audio: ['Voice message', '语音'],
  sticker: ['Sticker', '表情'],
  card: ['Card', '卡片'],
  forwarded: ['Forwarded messages', '合并转发的消息'],
  location: ['Location', '位置'],
  contact: ['Contact card', '名片'],
  event: ['Calendar event', '日程'],
  folder: ['Folder', '文件夹'],
  other: ['Unsupported message', '不支持的消息'],
  empty: ['Empty message', '空消息'],
  shortened: ['Too long, so shortened', '内容过长，已截断'],
  placeholder: ['[{kind}]', '[{kind}]'],
  namedPlaceholder: ['[{kind}: {name}]', '[{kind}：{name}]'],
  unnamed: ['{platform} user {suffix}', '{platform}用户 {suffix}'],
  notPosted: ['Your message was not passed on to linkroom. {why}', '你的消息未能转发到 linkroom。{why}'],
  approve: ['Approve', '同意'],
  reject: ['Reject', '驳回'],
  opinion: ['Opinion (optional)', '审批意见（选填）'],
  opinionHint: [
    'To give an opinion, mention the robot and write: reject {task} your opinion',
    '如需填写意见，请 @ 机器人并发送：驳回 {task} 你的意见',
  ],
  approved: ['Approved: {task}', '已通过：{task}'],
  rejected: ['Rejected: {task}', '已驳回：{task}'],
  confirmLink: [
    'Link your {platform} account "{person}" to the linkroom user "{user}"? You will write and approve as that user. Reply "confirm" only if it is your own account, or else "cancel".',
    '要将你的{platform}账号“{person}”绑定到 linkroom 用户“{user}”吗？绑定后你将以该用户的身份发言和审批。确认是你本人的账号请回复“确认”，否则回复“取消”。',
  ],
  linked: ['You are linked to the linkroom user "{user}".', '你已绑定 linkroom 用户“{user}”。'],
  linkedHelp: [
    'You are linked to the linkroom user "{user}". Send "unlink" to end that. What you write here reaches no room.',
    '你已绑定 linkroom 用户“{user}”，发送“解绑”可以解除。私聊内容不会进入任何房间。',
  ],
  unlinked: ['You are not linked to any linkroom user now.', '你现在没有绑定任何 linkroom 用户。'],
  cancelled: ['Cancelled.', '已取消。'],
  codeInGroup: [
    'Others could see that code, so it no longer works. Get a new one, and send it to me in a direct chat.',
    '绑定码已被群里其他人看到，因此已失效。请重新获取，并私聊发给我。',
  ],
} as const

export type Say = (name: keyof typeof sentences, values?: ReasonValues) => string

export function sayIn(language: Language): Say {
  return (name, values = {}) => fill(sentences[name][language === 'en' ? 0 : 1], values)
}

export function explain({ reason, values = {}, message }: AppError, language: Language): string {
  return reason && language === 'zh' ? fill(reasons[reason][2], values) : message
}
