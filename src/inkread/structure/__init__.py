"""From lines that have been read to headings, paragraphs, lists, tables and drawings."""
