"""Whether a change helped.

`comparison.compare` gives each change its verdict: `periods` finds the runs before and since, `sightings` those in
which a fault showed, `deciding` says which count decides, and `significance` tests it.
"""

from abstract._moved import keep_former_names

keep_former_names(__name__)  # this was one module in 0.1.0
