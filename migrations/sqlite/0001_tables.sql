CREATE TABLE `invitations` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`note` text,
	`admin` integer NOT NULL,
	`room_ids` text NOT NULL,
	`uses` integer NOT NULL,
	`max_uses` integer NOT NULL,
	`created_by` text NOT NULL,
	`created_at` integer NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_by_hash` ON `invitations` (`hash`);--> statement-breakpoint
CREATE TABLE `password_attempts` (
	`id` text PRIMARY KEY NOT NULL,
	`account` text NOT NULL,
	`address` text NOT NULL,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `password_attempts_by_account` ON `password_attempts` (`account`);--> statement-breakpoint
CREATE INDEX `password_attempts_by_address` ON `password_attempts` (`address`);--> statement-breakpoint
CREATE TABLE `setup_codes` (
	`hash` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tokens` (
	`id` text PRIMARY KEY NOT NULL,
	`hash` text NOT NULL,
	`user_id` text NOT NULL,
	`kind` text NOT NULL,
	`name` text,
	`created_at` integer NOT NULL,
	`expires_at` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tokens_by_hash` ON `tokens` (`hash`);--> statement-breakpoint
CREATE INDEX `tokens_by_user` ON `tokens` (`user_id`);--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`name_key` text NOT NULL,
	`kind` text NOT NULL,
	`admin` integer NOT NULL,
	`username` text,
	`password_hash` text,
	`sub` text,
	`claimed_name` text,
	`named_at` integer,
	`created_at` integer NOT NULL,
	`disabled_at` integer,
	`erased_at` integer
);
--> statement-breakpoint
CREATE INDEX `users_by_name` ON `users` (`name_key`,`id`);--> statement-breakpoint
CREATE INDEX `users_by_admin` ON `users` (`admin`);--> statement-breakpoint
CREATE UNIQUE INDEX `users_by_username` ON `users` (`username`);--> statement-breakpoint
CREATE UNIQUE INDEX `users_by_sub` ON `users` (`sub`);--> statement-breakpoint
CREATE TABLE `events` (
	`room_id` text NOT NULL,
	`seq` integer NOT NULL,
	`type` text NOT NULL,
	`message_id` text,
	`data` text,
	`at` integer NOT NULL,
	PRIMARY KEY(`room_id`, `seq`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `events_message_changes` ON `events` (`message_id`) WHERE message_id is not null and data is not null;--> statement-breakpoint
CREATE TABLE `log_state` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `file_removals` (
	`id` text PRIMARY KEY NOT NULL,
	`due_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `file_removals_by_time` ON `file_removals` (`due_at`);--> statement-breakpoint
CREATE TABLE `files` (
	`id` text PRIMARY KEY NOT NULL,
	`uploader_id` text NOT NULL,
	`name` text NOT NULL,
	`size` integer NOT NULL,
	`content_type` text NOT NULL,
	`picture` text,
	`room_id` text,
	`message_id` text,
	`position` integer
);
--> statement-breakpoint
CREATE INDEX `files_by_message` ON `files` (`message_id`);--> statement-breakpoint
CREATE TABLE `hooks` (
	`id` text PRIMARY KEY NOT NULL,
	`room_id` text NOT NULL,
	`user_id` text NOT NULL,
	`token_hash` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `hooks_by_token` ON `hooks` (`token_hash`);--> statement-breakpoint
CREATE TABLE `mentions` (
	`room_id` text NOT NULL,
	`user_id` text NOT NULL,
	`seq` integer NOT NULL,
	PRIMARY KEY(`room_id`, `user_id`, `seq`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `messages` (
	`key` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`room_id` text NOT NULL,
	`seq` integer NOT NULL,
	`ordinal` integer NOT NULL,
	`sender_id` text NOT NULL,
	`client_id` text,
	`created_at` integer NOT NULL,
	`edited_at` integer,
	`edit_id` text,
	`deleted_at` integer,
	`pinned_at` integer,
	`reply_to_id` text,
	`awaits_cards` integer,
	`details` text,
	`links` text,
	`text` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_by_id` ON `messages` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `messages_by_seq` ON `messages` (`room_id`,`seq`);--> statement-breakpoint
CREATE UNIQUE INDEX `messages_by_client_id` ON `messages` (`client_id`,`sender_id`,`room_id`) WHERE client_id is not null;--> statement-breakpoint
CREATE INDEX `messages_deleted` ON `messages` (`room_id`,`seq`) WHERE deleted_at is not null;--> statement-breakpoint
CREATE INDEX `messages_pinned` ON `messages` (`room_id`,`seq`) WHERE pinned_at is not null;--> statement-breakpoint
CREATE INDEX `messages_with_links` ON `messages` (`room_id`,`seq`) WHERE links is not null;--> statement-breakpoint
CREATE INDEX `messages_replies` ON `messages` (`reply_to_id`,`seq`) WHERE reply_to_id is not null;--> statement-breakpoint
CREATE INDEX `messages_awaiting_cards` ON `messages` (`awaits_cards`) WHERE awaits_cards is not null;--> statement-breakpoint
CREATE TABLE `reactions` (
	`message_id` text NOT NULL,
	`emoji` text NOT NULL,
	`user_id` text NOT NULL,
	PRIMARY KEY(`message_id`, `emoji`, `user_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `reactions_by_user` ON `reactions` (`user_id`);--> statement-breakpoint
CREATE TABLE `read_marks` (
	`room_id` text NOT NULL,
	`user_id` text NOT NULL,
	`seq` integer NOT NULL,
	`ordinal` integer NOT NULL,
	PRIMARY KEY(`room_id`, `user_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `deliveries` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`destination_id` text NOT NULL,
	`mirror_id` text,
	`room_id` text,
	`seq` integer NOT NULL,
	`event_type` text NOT NULL,
	`message_id` text,
	`mode` text NOT NULL,
	`created_at` integer NOT NULL,
	`since` integer NOT NULL,
	`status` text DEFAULT 'pending' NOT NULL,
	`parcel_id` text,
	`max_group` integer,
	`attempts` integer DEFAULT 0 NOT NULL,
	`error` text,
	`history` text
);
--> statement-breakpoint
CREATE INDEX `deliveries_queue` ON `deliveries` (`destination_id`,`status`,`id`);--> statement-breakpoint
CREATE INDEX `deliveries_by_age` ON `deliveries` (`status`,`since`);--> statement-breakpoint
CREATE INDEX `deliveries_by_message` ON `deliveries` (`message_id`);--> statement-breakpoint
CREATE INDEX `deliveries_by_parcel` ON `deliveries` (`parcel_id`) WHERE parcel_id is not null;--> statement-breakpoint
CREATE TABLE `destinations` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`kind` text NOT NULL,
	`origin` text NOT NULL,
	`sealed` text NOT NULL,
	`robot` text NOT NULL,
	`options` text NOT NULL,
	`paused_by` text,
	`stopped_at` text,
	`not_before` integer NOT NULL,
	`waits_for` text,
	`strikes` integer NOT NULL,
	`error` text,
	`last_sent_at` integer,
	`lease_owner` text,
	`lease_until` integer NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `mirrors` (
	`id` text PRIMARY KEY NOT NULL,
	`room_id` text NOT NULL,
	`destination_id` text NOT NULL,
	`rule` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `mirrors_by_room` ON `mirrors` (`room_id`);--> statement-breakpoint
CREATE TABLE `paces` (
	`key` text PRIMARY KEY NOT NULL,
	`calls` text NOT NULL,
	`held_until` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `parcels` (
	`id` text PRIMARY KEY NOT NULL,
	`destination_id` text NOT NULL,
	`contents` text,
	`quoted_id` text,
	`done` text NOT NULL,
	`skipped` text
);
--> statement-breakpoint
CREATE TABLE `sent_cards` (
	`message_id` text NOT NULL,
	`destination_id` text NOT NULL,
	`card_id` text NOT NULL,
	`sent_at` integer NOT NULL,
	PRIMARY KEY(`message_id`, `destination_id`, `card_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `sent_cards_by_age` ON `sent_cards` (`sent_at`);--> statement-breakpoint
CREATE TABLE `mirror_troubles` (
	`destination_id` text NOT NULL,
	`room_id` text NOT NULL,
	`kind` text NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`destination_id`, `room_id`, `kind`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `erasures` (
	`user_id` text PRIMARY KEY NOT NULL,
	`by_id` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `moderation_records` (
	`key` integer PRIMARY KEY NOT NULL,
	`action` text NOT NULL,
	`room_id` text,
	`user_id` text NOT NULL,
	`by_id` text NOT NULL,
	`reason` text,
	`until` integer,
	`at` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `moderation_records_by_room` ON `moderation_records` (`room_id`,`key`);--> statement-breakpoint
CREATE TABLE `bans` (
	`room_id` text NOT NULL,
	`user_id` text NOT NULL,
	PRIMARY KEY(`room_id`, `user_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `members` (
	`room_id` text NOT NULL,
	`user_id` text NOT NULL,
	`role` text NOT NULL,
	`peer_id` text,
	`joined_at` integer NOT NULL,
	PRIMARY KEY(`room_id`, `user_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `members_by_user` ON `members` (`user_id`);--> statement-breakpoint
CREATE TABLE `mutes` (
	`room_id` text NOT NULL,
	`user_id` text NOT NULL,
	`until` integer NOT NULL,
	PRIMARY KEY(`room_id`, `user_id`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `rooms` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`name_key` text NOT NULL,
	`topic` text,
	`visibility` text NOT NULL,
	`pair` text,
	`previews` integer NOT NULL,
	`created_at` integer NOT NULL,
	`archived_at` integer
);
--> statement-breakpoint
CREATE INDEX `rooms_by_name` ON `rooms` (`name_key`,`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `rooms_by_pair` ON `rooms` (`pair`);--> statement-breakpoint
CREATE TABLE `search_cursors` (
	`room_id` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `callback_receipts` (
	`channel_id` text NOT NULL,
	`key` text NOT NULL,
	`request_hash` text NOT NULL,
	`matched` integer NOT NULL,
	`changed` integer NOT NULL,
	`at` integer NOT NULL,
	PRIMARY KEY(`channel_id`, `key`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `callback_receipts_by_age` ON `callback_receipts` (`at`);--> statement-breakpoint
CREATE TABLE `channels` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`key_hash` text,
	`room_ids` text NOT NULL,
	`created_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `channels_by_key` ON `channels` (`key_hash`);--> statement-breakpoint
CREATE TABLE `task_changes` (
	`message_id` text NOT NULL,
	`seq` integer NOT NULL,
	`at` integer NOT NULL,
	`operator` text NOT NULL,
	`user_id` text,
	`channel_id` text,
	`previous_status` text NOT NULL,
	`status` text NOT NULL,
	`opinion` text,
	`fields` text NOT NULL,
	PRIMARY KEY(`message_id`, `seq`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `task_changes_by_user` ON `task_changes` (`user_id`) WHERE user_id is not null;--> statement-breakpoint
CREATE TABLE `tasks` (
	`id` text PRIMARY KEY NOT NULL,
	`message_id` text NOT NULL,
	`room_id` text NOT NULL,
	`sender_id` text NOT NULL,
	`type` text NOT NULL,
	`number` text NOT NULL,
	`status` text NOT NULL,
	`operator` text,
	`opinion` text,
	`url` text,
	`fields` text NOT NULL,
	`approver_ids` text NOT NULL,
	`notify` text,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `tasks_by_message` ON `tasks` (`message_id`);--> statement-breakpoint
CREATE INDEX `tasks_by_number` ON `tasks` (`number`);--> statement-breakpoint
CREATE INDEX `tasks_by_room` ON `tasks` (`room_id`,`id`);--> statement-breakpoint
CREATE INDEX `tasks_by_status` ON `tasks` (`room_id`,`status`,`id`);