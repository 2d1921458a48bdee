"""What the scoring assumes before it has seen the data. The default weights are in comparing/worth.py."""

# The prior log-odds of a link: the larger the graphs, the more entities look alike by chance.
PRIOR_OF_ONE_ENTITY, PRIOR_FOR_EACH_LOG_SIZE = -3.0, -0.5

# Classes and concepts with the same neighbours are related, as siblings are, and less often the same.
WORTH_OF_STRUCTURE_AMONG_TERMS = 0.55

# How far the fit is expected to move things, as standard deviations. They decide where the data says little.
SPREAD_OF_FACTORS = 0.5
SPREAD_OF_LOG_ODDS = 2.0
SPREAD_OF_LOWER_NAMES, SPREAD_OF_HIGHER_NAMES = 2.5, 3.5  # wider, as they must also undo what decoys misjudge

# The fit expects links that lack their strongest evidence to be this common.
SHARE_HIDDEN = 0.15

# The weights are fitted to the run's own links, and so state the log-odds of doubtful pairs this many times too high.
OVERSTATEMENT = 2.0

# With fewer links than this, the defaults stand.
FEWEST_LINKS_TO_FIT = 50

# After this many fits, the weights move only halfway, or links and weights would swing each other to and fro.
FREE_FITS = 2

# However complete the links seem, this many entities and this share are taken to have no partner.
FEWEST_ALONE, LEAST_SHARE_ALONE = 3, 0.02

# It takes this many offers to show that entities with no partner get fewer than the decoys do, or more.
OFFERS_TO_TRUST = 10

# This share of links may have a duplicate that passes for a false example, so that no single one ruins the fit.
SHARE_OF_DUPLICATES = 0.02

# Moving the cut by x log-odds must gain this many links times x squared. It steadies runs with few decoys.
INERTIA_OF_THE_CUT = 0.3
CAUTION_IN_LOWERING_THE_CUT = 0.7  # standard errors of the decoys' count

# A difference that costs this much is one that links never show. Pairs that have it teach the fit nothing,
# and their likeness counts half.
VETO = -8.0

# The chance that a name met once turns up again on another entity. One met twice is likely to.
RETURN_OF_A_RARE_NAME = 0.15

# "Paris" is far more likely to be "Paris" than "Paris, Texas" is.
WORTH_OF_A_QUALIFIED_RIVAL = 0.1

# Any two vocabularies are expected to have this many terms of one name and two meanings.
HOMONYMS = 1.0

# How far equal names may be shifted. Lower, and duplicates that pass for namesakes would outweigh every field.
LOWEST_NAME_SHIFT, HIGHEST_NAME_SHIFT = -4.5, 8.0

# False pairs grow rarer with their score, but more slowly than their odds say, since they too share context.
DECAY_OF_FALSE_PAIRS = 0.2
