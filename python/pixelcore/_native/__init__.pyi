"""The C++ kernels: one submodule for each folder of cpp/."""

from . import air as air
from . import artwork as artwork
from . import automaton as automaton
from . import batch as batch
from . import bodies as bodies
from . import characters as characters
from . import emitters as emitters
from . import fluids as fluids
from . import geometry as geometry
from . import grid as grid
from . import hand as hand
from . import machines as machines
from . import physics as physics
from . import queries as queries
from . import recipes as recipes
from . import rendering as rendering
from . import streaming as streaming
