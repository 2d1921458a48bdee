"""What the kinds of evidence assume about names and values."""

# No kind's log-odds go beyond this either way, so that no single value outweighs all the rest.
MOST_LOG_ODDS = 18.0

# Names and values differ by a typo if it takes no more than one edit in so many letters.
LETTERS_FOR_EACH_TYPO = 6

# So many letters tell a word's stem or the start of a code, and fewer turn up by chance.
LETTERS_OF_A_STEM = 4

# Names with a lower cosine of trigrams than this are different words, not different spellings.
SPELLED_QUITE_DIFFERENTLY = 0.2

# Hundreds of pairs of fields are tried, and none may pass by luck. In standard errors:
CLEAR_EXCESS = 4.0

# The surprise of two values' closeness has so many levels, up to that of one random pair in 160,000.
LEVELS_OF_SURPRISE, HIGHEST_SURPRISE = 8, 12

# A text may always be replaced whole, as when someone moves or changes jobs.
SHARE_REPLACED = 0.003

# Errors come in all sizes, so links can have only so many gross differences for each slight one.
GROSS_FOR_EACH_SLIGHT = 3

# The encoder's first layers give cosines that are this much lower, on links and by chance.
STRETCH_OF_SKETCHES = 2.0

# One code begins or ends with the other, which may lack a maker's prefix or a colour.
WORTH_OF_A_PART = 0.7

# Two fields of one name are paired before others whose values are closer by less than this surprise.
WORTH_OF_A_LIKE_NAME = 0.5

# A synonym is a looser claim than a label, as it may be of something broader. In log-odds:
COST_OF_A_SYNONYM = 0.5

# Links with a slight difference in their names may be missing so far, so it costs at most this many times its default.
MOST_FOR_A_SLIGHT_DIFFERENCE = 1.5

# A belief fades with this power of the number of links: data that has shown no such error so far may well have none.
FADING_OF_A_BELIEF = 3

# A word that was seen on one link only is translated with this much doubt.
RIDGE = 0.5

# Types are assigned less carefully than values, so other evidence must be able to outweigh a clash. In log-odds:
MOST_COST_OF_A_CLASH = 10.0
