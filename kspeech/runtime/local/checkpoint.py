"""A model's safetensors files, read without torch."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from kspeech.errors import BadInput

type Floats = NDArray[np.float32]


class Checkpoint:
    """The tensors of a model folder, read one at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            files: list[Any] = [safe_open(path, "numpy") for path in sorted(folder.glob("model*.safetensors"))]
        except SafetensorError as error:
            raise BadInput(f"the weights are damaged ({error}). Download them again.", folder) from error
        self._files = {name: file for file in files for name in file.keys()}  # noqa: SIM118

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __contains__(self, name: str) -> bool:
        return name in self._files

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._files:
            raise BadInput(f"no model*.safetensors file here has the tensor {name!r}.", self._folder)
        return np.asarray(self._files[name].get_tensor(name))

    def floats(self, name: str) -> Floats:
        return self[name].astype(np.float32)
