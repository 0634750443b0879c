"""One module for each source of opportunities. `rank.survey` calls each of them for each skill."""
