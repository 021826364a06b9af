"""What the stage of the Learn screen can show."""
