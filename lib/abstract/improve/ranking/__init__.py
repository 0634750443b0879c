"""What to fix first.

`rank.survey` gathers opportunities from `sources` and orders them, `deferral` decides which of them wait, and
`display` prints them.
"""

from abstract._moved import keep_former_names

keep_former_names(__name__)  # this was one module in 0.1.0
