"""What rules remember of the app's data."""

from __future__ import annotations

import random
import string
from typing import Any, ClassVar

from . import strategies


class Bundle:
    """A list of values, shared by every `Bundle` of the same name, and emptied with the app's data."""

    _contents: ClassVar[dict[str | None, list[Any]]] = {}

    def __init__(self, data_name: str | None = None) -> None:
        self.data_name = data_name

    @property
    def data_value(self) -> list[Any]:
        return self._contents.setdefault(self.data_name, [])

    def add(self, value: Any = None) -> None:
        self.data_value.append(self._checked(value))

    def delete(self, value: Any = None) -> None:
        self.data_value.remove(self._checked(value))

    def update(self, value: Any = None, new_value: Any = None) -> None:
        self._checked(new_value)
        self.delete(value)
        self.add(new_value)

    def get_all_data(self) -> list[Any]:
        return self.data_value

    def get_random_data(self) -> Any:
        return random.choice(self.data_value)

    def get_random_text(self, value_max_len: int = 10) -> str:
        return strategies.text(string.ascii_letters, min_size=1, max_size=value_max_len).example()

    def _checked(self, value: Any) -> Any:
        if value is None:
            raise ValueError(f"the bundle {self.data_name} cannot hold None")
        return value
