"""Train pulse-mode neural networks and run them on the emulated hardware. docs/python.md is the manual."""
from typing import TYPE_CHECKING, Any

from ._library import Error, HardwareError, InputError
from ._network import History, Network, SaturationWarning, Trace, load, loads
from ._training import train

if TYPE_CHECKING:
    from ._classifier import Classifier as Classifier  # noqa: F401

__all__ = ["Error", "HardwareError", "History", "InputError", "Network", "SaturationWarning", "Trace", "load", "loads",
           "train"]


def __getattr__(name: str) -> Any:
    """Imports Classifier on first use, so that nothing else needs scikit-learn."""
    if name == "Classifier":
        from . import _classifier
        return _classifier.Classifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
