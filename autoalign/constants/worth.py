"""The default weights of the evidence, in log-odds. A run refits them, so a kind needs only the right tier."""

HINT = 1.5  # it mostly repeats what other kinds see
LIKENESS = 3.0  # one of several views of a name or a neighbourhood, which add up
SUPPORT = 4.5  # it sees something of its own, that different entities often share too
STRONG = 6.0  # where it speaks, little else does
DECISIVE = 8.5  # at its best, enough for a link by itself
BY_A_MODEL = 12.0  # a pretrained model's cosine, which is squared and so seldom comes near 1
SAME_IRI = 14.0  # nobody vouches for it: two exports may number their records alike
STATED = 100.0  # enough to beat a namesake that agrees in everything

# The scores that count neither for nor against a link
ALIKE_BY_CHANCE = 0.1
ALIKE_TO_A_MODEL = 0.07  # lower for being squared
SPELLED_ALIKE_BY_CHANCE = 0.3  # candidates are found by their spelling, so the false ones are alike in it too
OF_ONE_SORT_BY_CHANCE = 0.8  # most false candidates are of the right sort
