"""Find words in a folder of notes, even where they were misread."""
