"""What the window offers every screen and feature. They reach all of it through `AppContext`."""
