-- The rowid is `messages.key`. No copy of the text is kept.
CREATE VIRTUAL TABLE `search_index` USING fts5(words, content='', contentless_delete=1, tokenize='ascii');
--> statement-breakpoint
-- The indexer merges segments itself, a little with each slice. FTS5's own merges come in long bursts.
INSERT INTO `search_index` (`search_index`, rank) VALUES ('automerge', 0), ('usermerge', 16), ('crisismerge', 128);
--> statement-breakpoint
CREATE VIRTUAL TABLE `search_words` USING fts5vocab('search_index', 'instance');
