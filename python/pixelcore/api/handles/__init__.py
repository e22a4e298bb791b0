"""What users hold: ids and views that stay safe whatever the world does next."""
