"""Dataclasses that are quick to define.

`dataclass` compiles up to six methods for each class, at every start of the program. Here it
compiles only `__init__`, once an instance is made, and all classes share the rest.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(field_specifiers=(field,))
def lean_dataclass(
    *, frozen: bool = False, eq: bool = True, slots: bool = False
) -> Callable[[Class], Class]:
    """Return a decorator like `dataclass`. Only mypy refuses an assignment to a frozen one."""

    def define(cls: Any) -> Any:
        # For a class with no docstring, `dataclass` works out a signature to stand for one.
        cls.__doc__ = cls.__doc__ or cls.__name__
        cls = dataclass(cls, init=False, repr=False, eq=False, slots=slots)
        cls.__init__ = _first_init_of(cls)
        cls.__repr__ = _shown
        if eq:
            _compare_by_value(cls, frozen)
        return cls

    return define


def _first_init_of(cls: Any) -> Callable[..., None]:
    """Return an `__init__` that puts the real one in its place, and calls that."""

    def first_init(*args: object, **kwargs: object) -> None:
        # A subclass has the same fields, so the `__init__` that it is given fits.
        subclass: Any = type(cls.__name__, (cls,), {"__doc__": cls.__doc__})
        cls.__init__ = dataclass(subclass, repr=False, eq=False).__init__
        cls.__init__(*args, **kwargs)

    return first_init


def _compare_by_value(cls: Any, is_hashable: bool) -> None:
    values = attrgetter(*(one.name for one in fields(cls)))

    def equals(one: object, other: object) -> Any:
        return values(one) == values(other) if type(one) is type(other) else NotImplemented

    cls.__eq__ = equals
    cls.__hash__ = (lambda one: hash(values(one))) if is_hashable else None


def _shown(instance: Any) -> str:
    values = (f"{one.name}={getattr(instance, one.name)!r}" for one in fields(instance))
    return f"{type(instance).__qualname__}({', '.join(values)})"
