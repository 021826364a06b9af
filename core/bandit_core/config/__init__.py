"""Set-ups: their keys, their files and the presets."""
