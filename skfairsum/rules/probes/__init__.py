"""Linear probes, which score how much a sentence says of the group or the decision."""
