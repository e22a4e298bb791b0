"""Liquids with momentum, and the calls that read and change how matter moves."""
