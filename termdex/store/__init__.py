"""Where papers are kept and searched: one interface over an embedded folder and a cluster."""
