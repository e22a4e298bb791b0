"""The twins of cpp/queries."""

from pixelcore.reference.systems.queries.rays import cast, cast_all
from pixelcore.reference.systems.queries.surveys import (
    count_shown,
    count_tiles,
    find_alight,
    struck_materials,
)

__all__ = ["cast", "cast_all", "count_shown", "count_tiles", "find_alight", "struck_materials"]
