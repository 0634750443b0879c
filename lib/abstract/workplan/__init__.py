"""Work plans: what gets done for one issue, in what order and why, and when it is done."""
