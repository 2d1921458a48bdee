"""What the user's decisions say about the pairs that they have not decided."""

import numpy as np

from autoalign.comparing.table import Table
from autoalign.core.arrays import Floats
from autoalign.core.pairs import Pairs
from autoalign.scoring.propagation import Scores
from autoalign.scoring.scorer import Scorer
from autoalign.scoring.weights import Examples, fit

_PASSED_FOR_EACH_REJECTED = 2  # links that a person is taken to have seen and left, for each that they rejected


def lesson(scorer: Scorer, table: Table, amounts: Floats, scores: Scores, accepted: Pairs, rejected: Pairs) -> Floats:
    """The log-odds that each pair of the table loses for being like those that were rejected.

    No pair gains: accepted links may be a list of known ones, and no fair sample of ours.
    """
    decided = Table(table.evidence)
    decided.add(accepted + rejected)
    of_decided, current = scorer.amounts(decided), scorer.weights(table)
    is_accepted = decided.pairs.among(accepted)

    # People often mark only what is wrong, so the links that they left stand in for the missing acceptances.
    links = np.flatnonzero(scores.odds.is_link)
    passed = _PASSED_FOR_EACH_REJECTED * max(len(rejected) - len(accepted), 0)
    worth = min(passed / max(len(links), 1), 1)
    features = np.hstack([of_decided, amounts[:, links]])
    log_odds = np.append(scorer.log_odds(decided, of_decided), scores.log_odds[links])
    examples = Examples(
        true=np.append(is_accepted, np.full(len(links), worth)),
        false=np.append(~is_accepted, np.zeros(len(links))),
        offset=log_odds - current.log_odds(features),
    )
    taught = fit(features, examples, current, table.refitted)
    return np.minimum(taught.log_odds(amounts) - current.log_odds(amounts), 0)
