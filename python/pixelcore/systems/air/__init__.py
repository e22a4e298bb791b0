"""Wind, and the pressure of sealed gas, in a world with dynamic fluids."""
