"""What a run that finds clusters found, in a few lines."""

from autoalign.core.arrays import mask_of
from autoalign.result.clustering import Clustering
from autoalign.review.summary import summarise


def summarise_clusters(result: Clustering) -> list[str]:
    pool, links = result.source, result.candidates.pairs[result.linked_rows]
    is_linked = mask_of(links.source, pool.size) | mask_of(links.target, pool.size)
    lines = [
        f"{name}: {result.eligible[0][nodes].sum():,} entities to link, {is_linked[nodes].sum():,} linked."
        for name, nodes in zip(pool.input_names, pool.places, strict=True)
    ]
    lines += result.notes
    if sizes := [len(cluster) for cluster in result.clusters if len(cluster) > 1]:
        alone = len(result.clusters) - len(sizes)
        lines.append(f"Clusters: {len(sizes):,}, the largest of {sizes[0]:,} entities; {alone:,} entities are alone.")
    return [*lines, summarise(result)[-1]]
