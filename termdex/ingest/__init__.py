"""Files to stored papers: readers, cleaning, the batch pipeline and re-tagging."""
