"""One file for each kind of evidence. A kind is called as its file is, and is listed nowhere else."""

from pkgutil import iter_modules

KINDS = tuple(module.name.replace("_", "-") for module in iter_modules(__path__))
