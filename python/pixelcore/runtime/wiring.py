"""Which systems a world has. A new one takes a line here, below those that it builds on."""

from pixelcore.core.context import Context
from pixelcore.core.events import EventQueue
from pixelcore.core.grid.grains import Grains
from pixelcore.core.grid.grid import Grid
from pixelcore.core.hooks import Hooks
from pixelcore.core.parts import Parts
from pixelcore.core.settings import Settings
from pixelcore.rendering.painter import Painter
from pixelcore.runtime.streaming.outside import Outside
from pixelcore.runtime.streaming.ungiven import Ungiven
from pixelcore.systems.air.air import Air
from pixelcore.systems.artwork.artwork import Artwork
from pixelcore.systems.automaton.automaton import Automaton
from pixelcore.systems.bodies.bodies import Bodies
from pixelcore.systems.characters.characters import Characters
from pixelcore.systems.characters.sprites import Sprites
from pixelcore.systems.cues.watcher import Watcher
from pixelcore.systems.data.data import Data
from pixelcore.systems.emitters.emitters import Emitters
from pixelcore.systems.fluids.fluids import Fluids
from pixelcore.systems.hand.hands import Hands
from pixelcore.systems.hand.stores import Stores
from pixelcore.systems.joints.joints import Joints
from pixelcore.systems.machines.circuits import Circuits
from pixelcore.systems.machines.conveyors import Conveyors
from pixelcore.systems.machines.tiles import machine_tiles_of
from pixelcore.systems.memory.memory import Memory


class Wiring:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.hooks, self.parts = settings, Hooks(), Parts()
        add = self.parts.add
        self.grid = add(Grid(settings))
        self.grains = add(Grains())
        self.events = add(EventQueue())
        self.outside = add(Outside(self.parts))
        self.ungiven = add(Ungiven(streamed=settings.streamed))
        self.context = context = Context(settings, self.grid, self.grains, self.events, self.hooks)
        self.painter = Painter(context)

        self.automaton = add(Automaton(context))
        self.emitters = add(Emitters(context))
        self.bodies = add(Bodies(context))
        self.artwork = add(Artwork(context))
        self.joints = add(Joints(context, self.bodies))
        self.memory = add(Memory(context, self.bodies))
        self.fluids = add(Fluids(context, self.automaton, self.bodies))
        self.air = add(Air(context, self.fluids, self.bodies))
        machine_tiles = machine_tiles_of(self.grid)
        self.conveyors = add(Conveyors(context, self.bodies, machine_tiles))
        self.circuits = add(Circuits(context, self.bodies, machine_tiles))
        self.stores = add(Stores())
        self.hands = add(Hands(context, self.bodies, self.joints, self.stores))
        self.characters = add(Characters(context, self.bodies, self.fluids, self.air))
        self.sprites = add(Sprites(context, self.characters))
        self.data = add(Data(with_history=bool(settings.history)))
        self.watcher = add(Watcher(context, self.bodies, self.characters))
