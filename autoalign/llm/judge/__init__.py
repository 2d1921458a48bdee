"""A language model judges the doubtful links, and its verdicts become evidence."""
