"""Learning and measuring the model that reads local listings."""
