import { say } from './language.js'

export const t = {
  search: say('Search', '搜索'),
  placeholder: say('Search messages and rooms', '搜索消息和房间'),
  hint: say('Finds words in messages, card titles and file names.', '可搜索消息内容、卡片标题和文件名。'),
  nothing: say('No messages found', '没有找到相关消息'),
  room: say('Room', '房间'),
  allRooms: say('All rooms', '全部房间'),
  sender: say('Sender', '发送人'),
  since: say('From', '开始日期'),
  until: say('To', '结束日期'),
  hasLink: say('Has a link', '含链接'),
  hasFile: say('Has a file', '含文件'),
}
