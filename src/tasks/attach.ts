import { and, eq, isNotNull } from 'drizzle-orm'
import { users } from '../accounts/tables.js'
import { events } from '../events/tables.js'
import { among, deleter, finder, param, query, selector, updater } from '../platform/database/index.js'
import { AppError } from '../platform/errors.js'
import { newId } from '../platform/ids.js'
import type { Task, TaskChange, TaskDraft } from '../protocol/tasks.js'
import { membersAmong } from '../rooms/index.js'
import { hasChannel } from './channels.js'
import type { Context } from './context.js'
import { forgetUser } from './forget.js'
import { checkFields } from './input.js'
import { saveTasks, taskBytes, toRow, toTask } from './rows.js'
import { taskChanges, tasks } from './tables.js'

/** What is left in the log of a change to a deleted task. */
const erasedChange: TaskChange = { status: '', operator: null, opinion: null, notify: false }

const tasksOf = finder(tasks, among(tasks.messageId, 'ids'))
const sizesOf = selector({ id: tasks.messageId, size: taskBytes }, tasks, among(tasks.messageId, 'ids'))
const statusOf = query((orm) =>
  orm
    .select({ status: tasks.status, roomId: tasks.roomId, senderKind: users.kind })
    .from(tasks)
    .innerJoin(users, eq(users.id, tasks.senderId))
    .where(eq(tasks.messageId, param('messageId'))),
)
const deleteTasks = deleter(tasks, among(tasks.messageId, 'ids'))
const deleteHistory = deleter(taskChanges, among(taskChanges.messageId, 'ids'))
// Only `isNotNull` lets the partial index be used.
const isUpdate = and(isNotNull(events.data), eq(events.type, 'task.updated'))
const overwriteEvents = updater(events, ['data'], isUpdate, among(events.messageId, 'ids'))

function newTask({ type, number, url = null, fields = [], approverIds = [], notify }: TaskDraft): Task {
  return {
    id: newId(),
    type,
    number: String(number),
    status: 'pending',
    operator: null,
    opinion: null,
    url,
    fields,
    approverIds: [...new Set(approverIds)],
    ...(notify && { notify }),
  }
}

/** Lets a message carry a task, from its send to its deletion. */
export function attachTasks(context: Context): void {
  context.messages.extend({
    applies: ({ task }) => task !== undefined,
    async check(tx, { roomId, draft }) {
      const { url, fields = [], approverIds = [] } = draft.task as TaskDraft
      if (typeof url === 'string' && !(/^https?:\/\//i.test(url) && URL.parse(url))) {
        throw new AppError('bad_task_url')
      }
      checkFields(fields, 'task.fields')
      if (approverIds.length === 0) return
      const found = await membersAmong(tx, { roomId, userIds: JSON.stringify(approverIds) })
      const missing = approverIds.find((id) => !found.some(({ userId }) => userId === id))
      if (missing !== undefined) throw new AppError('no_such_approver', { id: missing })
    },
    async store(tx, { draft }, message) {
      await saveTasks(tx, [toRow(Object.assign(message, { task: newTask(draft.task as TaskDraft) }), tx.now)])
    },
    async load(from, loaded) {
      const rows = await tasksOf(from, { ids: JSON.stringify(loaded.map(({ id }) => id)) })
      const byMessage = new Map(rows.map((row) => [row.messageId, row]))
      for (const message of loaded) {
        const row = byMessage.get(message.id)
        if (row) message.task = toTask(row)
      }
    },
    sizes: (from, ids) => sizesOf(from, { ids: JSON.stringify(ids) }),
    notifies: ({ task }) => task?.approverIds ?? [],
    async checkEdit(from, messageId) {
      const task = await statusOf.first(from, { messageId })
      if (!task) return
      if (task.status !== 'pending') throw new AppError('task_not_editable', { status: task.status })
      // A callback does not say which text its system read. A bot is trusted to keep its system in step.
      if (task.senderKind === 'person' && (await hasChannel(from, task.roomId))) throw new AppError('task_in_channel')
    },
    forgetUser: (userId) => forgetUser(context, userId),
    async erase(tx, messageIds) {
      const ids = JSON.stringify(messageIds)
      if ((await deleteTasks(tx, { ids })) === 0) return
      await deleteHistory(tx, { ids })
      // A change earlier in this group commit has its event written only at the end, so this must come after that.
      tx.beforeCommit(() => overwriteEvents(tx, { ids, data: JSON.stringify({ change: erasedChange }) }))
    },
  })
}
