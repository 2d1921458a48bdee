"""Files in: graphs, benchmark folders, links and pictures."""
