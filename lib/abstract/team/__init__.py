"""Share runs, ratings, changes and labels between machines."""
