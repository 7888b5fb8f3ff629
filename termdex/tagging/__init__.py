"""Text to terms. Knows no files of papers, stores or queues."""
