"""Paths and texts as the native module takes them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]
ScoreLike: TypeAlias = PathLike | Mapping[str, str | float]
"""A score: the path of its file, its terms as a dict with `final` among them, or one formula."""


class WrongType(TypeError, ValueError):
    """An argument of the wrong type. As all bad input, it is a `ValueError` too."""

    def __init__(self, name: str, expected: str, found: object) -> None:
        super().__init__(f"{name}: expected {expected}, found {type(found).__name__}")

    def __reduce__(self) -> tuple[type[ValueError], tuple[Any, ...]]:
        return ValueError, self.args


def as_path(name: str, path: object) -> str:
    """`~` is the home folder, as it is in a shell."""
    if not isinstance(path, (str, os.PathLike)):
        raise WrongType(name, "a path", path)
    if not os.fspath(path):
        raise ValueError(f"{name}: the path is empty")
    return os.path.expanduser(os.fsdecode(path))


def as_optional_path(name: str, path: object) -> str | None:
    return None if path is None else as_path(name, path)


def as_list(items: object) -> list[object]:
    """One thing counts as a list of just that."""
    is_one = isinstance(items, (str, bytes, Mapping))
    return list(items) if isinstance(items, Iterable) and not is_one else [items]


def as_paths(name: str, paths: object) -> list[str]:
    listed = [as_path(name, path) for path in as_list(paths)]
    if not listed:
        raise ValueError(f"{name}: expected at least one")
    return listed


def as_texts(name: str, texts: object) -> list[str]:
    checked = []
    for text in as_list(texts):
        if not isinstance(text, str):
            raise WrongType(name, "text", text)
        checked.append(text)
    return checked


def as_score(name: str, score: object) -> str | list[tuple[str, str]]:
    if isinstance(score, Mapping):
        return [(str(term), str(formula)) for term, formula in score.items()]
    if isinstance(score, (str, os.PathLike)):
        return as_path(name, score)
    raise WrongType(name, "a path, a dict of terms or a formula", score)


def as_optional_score(name: str, score: object) -> str | list[tuple[str, str]] | None:
    return None if score is None else as_score(name, score)
