"""Try a plan before it is applied. `export` makes eval cases from runs, and `trial` runs them on both texts."""
