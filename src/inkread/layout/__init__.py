"""From pages to lines in reading order, with drawings set aside."""
