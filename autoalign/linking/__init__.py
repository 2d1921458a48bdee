"""The full method: blocking, the model, assignment and clusters, round after round."""
