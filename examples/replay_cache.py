"""Align with replies that a model gave earlier. No language model is loaded or called."""

from pathlib import Path

import autoalign

HERE = Path(__file__).parent

result = autoalign.align(HERE / "films.ttl", HERE / "movies.ttl", llm="replay", cache_dir=HERE.parent / "cache")
print(*result.notes, *result.type_pairs, f"{len(result.links)} links", sep="\n")
