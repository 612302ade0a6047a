"""Whether a set of genes shows a crafted group: separation, MultiK, DiProPerm and recovery."""
