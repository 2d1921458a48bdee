"""Align two dumps, look at the result, and write the surest links."""

from pathlib import Path

import autoalign

HERE = Path(__file__).parent

result = autoalign.align(HERE / "films.ttl", HERE / "movies.ttl")
print(f"{len(result.links)} links, estimated precision {result.estimated_precision:.3f}")
print(result.links[0])
print(result.predicate_pairs[1])
print(autoalign.explain(result, "http://archive.example/id/Solaris"))
result.above(0.95).write("links.sssom.tsv")
