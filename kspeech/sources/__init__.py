"""From a benchmark file to its items: data sets, the column mapper, and readers for what a map cannot express."""
