"""What the kinds of evidence share: their protocol, common shapes and the table of their scores."""
