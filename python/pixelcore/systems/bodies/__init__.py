"""Rigid bodies whose pixels take part in the automaton."""
