"""Features that add themselves to the window's menus and file handling."""
