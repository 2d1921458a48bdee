"""All that runs on PyTorch: the paper's modules, neighbourhood matching, their inference, and the encoders."""
