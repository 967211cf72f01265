"""Training from arrays."""
import math
from ctypes import c_char_p
from typing import Any, Literal, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import (InputError, LossObserver, Path, Training, call, call_interruptibly, library, to_bytes, to_matrix,
                       to_rows, to_uint32)
from ._network import History, Network

Task = Literal["auto", "classes", "targets"]
Hidden = int | str | Sequence[int | str] | None
MAX_CLASSES_WITHOUT_REPEATS = 20


def to_string_array(strings: Sequence[str]) -> Any:
    """Returns a null-terminated array of C strings."""
    return (c_char_p * (len(strings) + 1))(*map(to_bytes, strings))


def infer_task(y: NDArray[Any]) -> Task:
    if y.ndim != 1 or (y.dtype.kind == "f" and not np.array_equal(y, np.round(y))):
        return "targets"
    class_count = len(np.unique(y))
    if class_count > max(MAX_CLASSES_WITHOUT_REPEATS, len(y) / 2):
        raise InputError(f'y has {class_count} different values in {len(y)} rows; give task="targets" or "classes"')
    return "classes"


def set_outputs(training: Training, y: NDArray[Any], task: Task) -> NDArray[np.float64]:
    """Sets the class names, if any, and returns the matrix of class indices or of targets."""
    if task == "targets":
        return to_rows("y", y[:, np.newaxis] if y.ndim == 1 else y)
    if task != "classes":
        raise InputError(f'task must be "auto", "classes" or "targets", not {task!r}')
    if y.ndim != 1 or (y.dtype.kind == "f" and not np.isfinite(y).all()):
        raise InputError("y must have one class for each pattern, with none missing")
    classes, indices = np.unique(y, return_inverse=True)
    are_integers = y.dtype.kind in "biuf" and np.array_equal(classes, np.round(classes + 0.0))
    training.class_names = to_string_array([str(int(label) if are_integers else label) for label in classes])
    training.class_count = len(classes)
    return to_rows("y", indices[:, np.newaxis])


def format_hidden(hidden: Hidden) -> str | None:
    if hidden is None:
        return None
    return str(hidden) if isinstance(hidden, (int, np.integer, str)) else ",".join(map(str, hidden)) or "0"


def train(X: ArrayLike, y: ArrayLike, hidden: Hidden = None, bits: int = 9, *, lfsr: str = "own", source: str = "lfsr",
          neuron: str = "or", task: Task = "auto", input_shape: Sequence[int] | None = None, encode: str | None = None,
          epochs: int | None = None, regularisation: float | None = None, noise: float = 0, seed: int = 1,
          rtl: Path | None = None) -> Network:
    """Returns the network that `dmnn train` gives for the same table and options, with its `history`.

    `X` has a row or an image per pattern. `y` has a class per pattern, or target values if it has fractions or columns.
    `hidden` lists the layers, as in [30, 20] or ["conv16x3", "pool2", 64]; None chooses them to suit the data.
    """
    inputs, labels = np.asarray(X), np.asarray(y)
    training = Training(hidden=to_bytes(format_hidden(hidden)), encoding=to_bytes(encode), rtl=to_bytes(rtl),
                        bits=to_uint32("bits", bits), epochs=0 if epochs is None else to_uint32("epochs", epochs, 1),
                        seed=to_uint32("seed", seed), noise=noise,
                        regularisation=math.nan if regularisation is None else regularisation)
    matrices = to_rows("X", inputs), set_outputs(training, labels, infer_task(labels) if task == "auto" else task)
    training.hardware = to_string_array(["lfsr", str(lfsr), "source", str(source), "neuron", str(neuron)])
    if input_shape is not None or inputs.ndim > 2:
        sides = inputs.shape[1:] if input_shape is None else tuple(input_shape)
        if len(sides) not in (2, 3):
            raise InputError(f"an image has the shape (height, width) or (height, width, channels), not {sides}")
        training.input_shape[:] = [to_uint32("a side of an image", side, 1) for side in (*sides, 1)[:3]]
    samples: list[tuple[float, float, str]] = []
    training.observe_loss = LossObserver(
        lambda _, stage, interval, loss: samples.append((interval, loss, stage.decode())))

    def run_training() -> Network:
        training.inputs, training.outputs = map(to_matrix, matrices)
        return Network(call(library.dmnn_py_train, training))

    network = call_interruptibly(run_training, training)
    intervals, losses, stages = zip(*samples)
    network.history = History(np.cumsum(intervals), np.array(losses), np.array(stages))
    return network
