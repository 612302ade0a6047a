"""A track says which jobs exist, what one job computes and how its scores aggregate."""
