"""Lab: thousands of runs that follow a slider, and figures to hand in."""
