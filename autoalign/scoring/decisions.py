"""What the user's decisions say about the pairs that they have not decided."""

import numpy as np

from autoalign.comparing.table import Table
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs
from autoalign.scoring.scorer import Scorer
from autoalign.scoring.weights import Examples, fit


def lesson(scorer: Scorer, table: Table, amounts: Floats, accepted: Pairs, rejected: Pairs) -> Floats:
    """The log-odds that each pair of the table loses for being like those that were rejected.

    No pair gains: accepted links may be a list of known ones, and no fair sample of ours.
    """
    decided = Table(table.evidence)
    decided.add(accepted + rejected)
    of_decided, current = scorer.amounts(decided), scorer.weights(table)
    is_true = decided.pairs.among(accepted).astype(float)
    offset = scorer.log_odds(decided, of_decided) - current.log_odds(of_decided)
    taught = fit(of_decided, Examples(is_true, 1 - is_true, offset), current, table.refitted)
    return np.minimum(taught.log_odds(amounts) - current.log_odds(amounts), 0)
