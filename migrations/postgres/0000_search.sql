-- `key` is `messages.key`. linkroom makes the lexemes itself, so no parser, dictionary or locale has a say.
CREATE TABLE "search_index" ("key" bigint PRIMARY KEY, "words" tsvector NOT NULL);
--> statement-breakpoint
CREATE INDEX "search_index_words" ON "search_index" USING gin ("words");
