"""Files in and out: graphs, tables, links and pictures."""
