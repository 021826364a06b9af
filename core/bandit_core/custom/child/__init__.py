"""What runs in a host process. Users' code is executed nowhere else."""
