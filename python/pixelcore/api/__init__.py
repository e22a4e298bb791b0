"""What users hold and call. It checks their arguments, and hands them on."""
