"""What every system builds on: cells, materials, regions, and the form of state."""
