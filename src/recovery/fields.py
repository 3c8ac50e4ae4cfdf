"""A base class that stands in for `dataclasses`, which is too slow for a hook to import."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(kw_only_default=True)
class Fields:
    """A subclass takes its annotated names as keyword arguments, which mypy checks."""

    def __init__(self, **values: object) -> None:
        vars(self).update(values)
