"""Models, and the learners that make them. `protocols` says what the engine asks of both."""
