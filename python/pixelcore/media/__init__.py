"""Files in and out: images, animations and whole-file writes."""
