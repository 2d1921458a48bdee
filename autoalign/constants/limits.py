"""Bounds on time and memory. With higher ones, a run would find much the same links more slowly."""

# Random samples: for a test that is made many times, for a share, and for the tail of a distribution
SMALL_SAMPLE, SAMPLE, LARGE_SAMPLE = 200, 2000, 20_000

# So many settled links go on looking for a partner, to show what false offers look like.
MOST_DECOYS = 1500

# Each search gives a node so many candidates, and so many of all searches stay for the next round.
CANDIDATES, MOST_KEPT = 5, 8

# What is learned from the links is learned anew once they have grown by this factor, and a search is made anew once
# the nodes in doubt have shrunk by it.
WORTH_REDOING = 1.25

# Scores are not computed anew for a smaller change in log-odds.
WORTH_RESCORING = 0.25

# Links have spread as far as they will when their number changes by less than this share.
STEADY = 0.003
FEWEST_ROUNDS, MOST_ROUNDS = 5, 20

# Pairs less likely than this take no part in contests.
NEGLIGIBLE = 1e-4

# Pairs whose scores fit in the CPU's cache
BLOCK = 1 << 15

# The fit takes the most memory of a run, so of more candidates than this the hopeless ones go first.
TOO_MANY_TO_FIT = 1_000_000

# A search among vectors is exact up to so many comparisons. What a rougher one misses is found when fewer nodes seek.
MOST_COMPARISONS = 5e7

# Numbers of names for which the encoder takes seconds, half a minute, and as long as anyone would wait
QUICK_TO_ENCODE, SLOW_TO_ENCODE, MOST_TO_ENCODE = 3000, 10_000, 200_000

# Edit distances take quadratic time, and typos and the order of words matter in short values. In letters:
LONGEST_SPELLING = 64

# The length of the vectors that are learned from the links, for sorts of things and for spellings
DIMENSIONS_OF_TYPES, DIMENSIONS_OF_SPELLINGS = 48, 192

# What is learned from links is learned so many times, each without a part of them, so that none confirms itself.
FOLDS = 3

# Steps of an iterative solution: a ridge regression, or the contests between rivals
STEPS = 6
