"""Rules and scores for a skill's text. `engine.review_all` runs the `rules` over a library."""
