"""What the improvement memory and the performance tracker share."""
