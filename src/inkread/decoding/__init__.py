"""From letter scores to text: search, voting, confidence and alignment to the ink."""
