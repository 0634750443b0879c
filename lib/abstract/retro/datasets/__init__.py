"""The retrospective's tables and logs. `labels` and `counts` add rows, and `storage.resolve` says where they go."""

from abstract._moved import keep_former_names

keep_former_names(__name__)  # this was one module in 0.1.0
