"""Every input to a world. A command is a function of the simulation and of plain, checked data.

`Session.submit` runs them between ticks, and history replays them. So a command reads nothing but
its arguments and the simulation, never changes its arguments, and raises only before it has changed
anything.
"""
