"""Finding names in raw text, with no labels."""

from .find import rank_names, read_text
from .labels import label_names
from .name import Name
from .output import format_names
from .pairs import MEASURES

__all__ = ["MEASURES", "Name", "format_names", "label_names", "rank_names", "read_text"]
