"""An operator's own rates and allotments, as one more kind of supplier. `bestand` is the way in."""
