"""The retrospective: what the user changed after delivery, and whose lines those were."""
