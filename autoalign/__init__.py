"""Link two knowledge graphs with no seed links."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autoalign.alignment import Alignment
    from autoalign.errors import AutoAlignError
    from autoalign.evidence.protocol import Evidence, Pairs
    from autoalign.links.link import Link
    from autoalign.pipeline import align, align_types
    from autoalign.review.explanation import explain
    from autoalign.review.report import write_report
    from autoalign.review.saving import load, save

__all__ = [
    "Alignment",
    "AutoAlignError",
    "Evidence",
    "Link",
    "Pairs",
    "align",
    "align_types",
    "explain",
    "load",
    "save",
    "write_report",
]

_MODULES = {
    "alignment": ("Alignment",),
    "errors": ("AutoAlignError",),
    "evidence.protocol": ("Evidence", "Pairs"),
    "links.link": ("Link",),
    "pipeline": ("align", "align_types"),
    "review.explanation": ("explain",),
    "review.report": ("write_report",),
    "review.saving": ("load", "save"),
}


def __getattr__(name: str) -> Any:
    """Modules load on first use, since PyTorch alone takes seconds."""
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"autoalign.{module}"), name)
    raise AttributeError(f"module 'autoalign' has no attribute {name!r}")
