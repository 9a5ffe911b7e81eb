"""From runs to findings: gaps, what explains them, comparisons and caveats."""
