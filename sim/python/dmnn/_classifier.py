"""The scikit-learn estimator."""
from typing import Any, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y

from ._library import Path
from ._training import Hidden, train


class Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes the options of train(), and predicts from the counts that `engine` gives. fit() sets `network_`."""

    def __init__(self, hidden: Hidden = None, bits: int = 9, *, lfsr: str = "own", source: str = "lfsr",
                 neuron: str = "or", input_shape: Sequence[int] | None = None, encode: str | None = None,
                 epochs: int | None = None, regularisation: float | None = None, noise: float = 0, seed: int = 1,
                 rtl: Path | None = None, engine: str = "fast") -> None:
        self.hidden = hidden
        self.bits = bits
        self.lfsr = lfsr
        self.source = source
        self.neuron = neuron
        self.input_shape = input_shape
        self.encode = encode
        self.epochs = epochs
        self.regularisation = regularisation
        self.noise = noise
        self.seed = seed
        self.rtl = rtl
        self.engine = engine

    def fit(self, X: ArrayLike, y: ArrayLike) -> "Classifier":
        X, y = check_X_y(X, y, allow_nd=True)
        check_classification_targets(y)
        options = self.get_params()
        del options["engine"]
        self.network_ = train(X, y, task="classes", **options)
        self.classes_ = np.unique(y)
        self.n_features_in_ = self.network_.input_count
        return self

    def _run_network(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return self.network_.run(check_array(X, allow_nd=True), self.engine, rtl=self.rtl)

    def decision_function(self, X: ArrayLike) -> NDArray[np.float64]:
        """Returns each class's output as a fraction of full scale; for two classes, the second less the first."""
        scores = self._run_network(X) / (1 if self.engine == "ideal" else self.network_.window_length)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        winners = self._run_network(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])
