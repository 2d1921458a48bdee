"""Chat models, prompt files and the reply cache."""
