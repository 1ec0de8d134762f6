# The algorithm of Jaewon Kwak's thesis (UNIST, 2017), with none of Howdah's changes to it:
#   hdfs cacheadmin -setPolicy published.yaml
# It is for comparisons. Its C was tuned on 19 workers, and is too small for a large cluster.

# Goodness is the sum of the affinities of a block's reads in the window. A block has one copy.
ranking: window
window: 30m
maxCopies: 1

# Affinities are measured beforehand. Add a rule for each application; -measureAffinity finds the value.
affinity:
  learn: false
  rules: []

scheduling:
  cacheSkips: 3
  # The thesis leaves D to ordinary delay scheduling. This is the Capacity scheduler's default.
  dataSkips: 40
  resetSkips: any-local
  maxAllocations: 2
  # It has no bound in time. This is the longest that a policy may have.
  maxWait: 1h

steering:
  listings: []
