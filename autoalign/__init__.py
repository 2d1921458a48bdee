"""Link two knowledge graphs with no seed links."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autoalign.core.link import Link
    from autoalign.core.pairs import Pairs
    from autoalign.errors import AutoAlignError
    from autoalign.evaluation.flow import evaluate
    from autoalign.evidence.protocol import Evidence
    from autoalign.lookup.index import Index
    from autoalign.merging.flow import merge
    from autoalign.pipeline import align, align_types, cluster
    from autoalign.result.alignment import Alignment
    from autoalign.result.clustering import Clustering
    from autoalign.result.saving import load, save
    from autoalign.review.explanation import explain
    from autoalign.review.report import write_report

__all__ = [
    "Alignment",
    "AutoAlignError",
    "Clustering",
    "Evidence",
    "Index",
    "Link",
    "Pairs",
    "align",
    "align_types",
    "cluster",
    "evaluate",
    "explain",
    "load",
    "merge",
    "save",
    "write_report",
]

_MODULES = {
    "result.alignment": ("Alignment",),
    "result.clustering": ("Clustering",),
    "errors": ("AutoAlignError",),
    "evidence.protocol": ("Evidence",),
    "core.pairs": ("Pairs",),
    "core.link": ("Link",),
    "evaluation.flow": ("evaluate",),
    "lookup.index": ("Index",),
    "merging.flow": ("merge",),
    "pipeline": ("align", "align_types", "cluster"),
    "review.explanation": ("explain",),
    "review.report": ("write_report",),
    "result.saving": ("load", "save"),
}


def __getattr__(name: str) -> Any:
    """Modules load on first use, since PyTorch alone takes seconds."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"autoalign.{module}"), name)
    raise AttributeError(f"module 'autoalign' has no attribute {name!r}")
