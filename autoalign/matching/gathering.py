"""Makes the built-in kinds of evidence."""

from collections.abc import Collection
from importlib import import_module

from autoalign.comparing.materials import Materials
from autoalign.comparing.protocol import Evidence, Family
from autoalign.core.progress import track
from autoalign.evidence import KINDS


def built_in_evidence(materials: Materials, without: Collection[str]) -> list[Evidence | Family]:
    """Each kind's file has a function `make`, which gives None where the kind has nothing to go on."""
    wanted = [name.replace("-", "_") for name in KINDS if name not in without]
    made = (import_module(f"autoalign.evidence.{name}").make(materials) for name in track("Gathering evidence", wanted))
    return [kind for kind in made if kind]
