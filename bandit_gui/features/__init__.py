"""What belongs to no one screen.

A feature has an `install(context)` that adds its actions and file openers, and is listed in
`app/window.py`. It is imported as the window opens, so it imports its dialogs when they are wanted.
"""
