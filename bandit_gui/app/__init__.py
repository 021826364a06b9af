"""The window around the screens: launch, header, menus, keys and files."""
