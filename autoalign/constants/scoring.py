"""What the scoring assumes before it has seen the data."""

# The prior log-odds of a link in a graph of one entity. They fall with the square root of the size, as ever more
# entities look alike by chance.
PRIOR_OF_ONE_ENTITY = -3.0

# Classes and concepts with the same neighbours are related, as siblings are, and less often the same.
WORTH_OF_STRUCTURE_AMONG_TERMS = 0.5

# How far the fit is expected to move things, as standard deviations. They decide where the data says little.
SPREAD_OF_FACTORS = 0.5
SPREAD_OF_LOG_ODDS = 2.5
SPREAD_OF_HIGHER_NAMES = 3.5  # wider, as it must also undo what decoys misjudge

# The weights are fitted to the run's own links, and so state the log-odds of doubtful pairs this many times too high.
OVERSTATEMENT = 2.0

# After this many fits, the weights move only halfway, or links and weights would swing each other to and fro.
FREE_FITS = 2

# A link that is likelier than this looks no further.
SETTLED = 0.95

# Moving the cut by x log-odds must gain this many links times x squared. It steadies runs with few decoys.
INERTIA_OF_THE_CUT = 0.3
CAUTION_IN_LOWERING_THE_CUT = 0.7  # standard errors of the decoys' count

# The chance that a name met once turns up again on another entity. One met twice is likely to.
RETURN_OF_A_RARE_NAME = 0.15

# Any two vocabularies are expected to have this many terms of one name and two meanings.
HOMONYMS = 1.0

# False pairs grow rarer with their score, but more slowly than their odds say, since they too share context.
DECAY_OF_FALSE_PAIRS = 0.2

# The grid on which log-odds are counted and searched
GRAIN = 0.1

# The fit expects links that lack their strongest evidence to be this common.
SHARE_HIDDEN = 0.15

# Where a smaller share of the entities have several equal candidates, those are as likely namesakes as duplicates.
LEAST_SHARE_WITH_COPIES = 0.04
