-- Merging a level once a tenth of its entries are removed would rewrite it ten times over during a large erasure.
INSERT INTO `search_index` (`search_index`, rank) VALUES ('deletemerge', 40);
